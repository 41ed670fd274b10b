import type { FileQuery, FoundFile } from '../../node/sources/files/findFiles';
import type { Services } from './services';
import { withWindowProgress } from './ui/progress';
import { workspaceUris } from './workspace/editorUris';

/** Searches what Add Workspace would add, so no ignored or outside file is found. */
export function findInWorkspace(
  { packer, requests }: Services,
  query: FileQuery,
  signal?: AbortSignal,
): Promise<FoundFile[]> {
  const request = { ...requests.forUris(workspaceUris()), query };
  return withWindowProgress('Finding files', () => packer.find(request, { signal }));
}
