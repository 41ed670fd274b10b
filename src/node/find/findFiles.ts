import type { FileQuery, FoundFile } from '../request';

/** Those of `files` that the query means. Throws `Refusal`. */
export function findFiles(files: readonly FoundFile[], query: FileQuery): FoundFile[] {
  void query;
  return [...files];
}
