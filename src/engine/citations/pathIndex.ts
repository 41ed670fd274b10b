import { isOriginUri } from '../selection/origin';
import { isWordCharacter, type Citation } from './citations';

export interface NamedFile {
  readonly uri: string;
  /** The path that the pack shows. */
  readonly path: string;
}

/** A suffix that a citation shares with the paths of one or more files. */
export interface SuffixMatch {
  readonly text: string;
  /** The file whose whole path is the suffix, or else the only file with it. Absent if that is ambiguous. */
  readonly file?: NamedFile;
}

interface Entry {
  exact?: NamedFile;
  /** At most two, which is enough to show that the suffix is ambiguous. */
  readonly files: NamedFile[];
}

/** Finds files by a suffix of their path. A file is indexed only once its name is looked up. */
export class PathIndex {
  private readonly unindexed = new Map<string, NamedFile[]>();
  private readonly entries = new Map<string, Entry>();

  constructor(files: readonly NamedFile[]) {
    for (const file of files) {
      const path = withoutTrailingPunctuation(file.path);
      const name = path.slice(wordStart(path, path.length));
      const named = this.unindexed.get(name);
      if (named) named.push(file);
      else this.unindexed.set(name, [file]);
    }
  }

  hasName(name: string): boolean {
    return this.unindexed.has(name);
  }

  /** The longest run of whole path segments that the citation shares with any file. */
  longestSuffix({ before, name, after }: Citation): SuffixMatch | undefined {
    for (const file of this.unindexed.get(name)?.splice(0) ?? []) this.index(file);
    let longest: SuffixMatch | undefined;
    for (const text of suffixes(before + name)) {
      const entry = this.entries.get(text);
      if (!entry) break;
      const file = entry.exact ?? (entry.files.length === 1 ? entry.files[0] : undefined);
      const punctuationMatches =
        !file || after.startsWith(file.path.slice(withoutTrailingPunctuation(file.path).length));
      if (entry.files.length > 0 && punctuationMatches) longest = { text, file };
    }
    return longest;
  }

  private index(file: NamedFile): void {
    const packPath = withoutTrailingPunctuation(file.path);
    // A diff or pasted text matches only by its whole path, so that a file's diff is not taken for the file.
    const isVirtual = isOriginUri(file.uri) || !file.uri.includes('/');
    // The URI is indexed too: a pack's path lacks the real name of a workspace folder that was renamed.
    for (const path of isVirtual
      ? [packPath]
      : [packPath, withoutTrailingPunctuation(decodeURIComponent(file.uri))]) {
      for (const text of suffixes(path)) {
        const entry = this.entries.get(text) ?? { files: [] };
        this.entries.set(text, entry);
        if (text === packPath) entry.exact = file;
        const isWholeSegments = text === packPath || (!isVirtual && path.at(-text.length - 1) === '/');
        if (isWholeSegments && entry.files.length < 2 && entry.files[0] !== file) entry.files.push(file);
      }
    }
  }
}

/** The suffixes of a path that start at a word, shortest first. */
function* suffixes(path: string): Generator<string> {
  for (let start = path.length + 1; start > 0;) {
    start = wordStart(path, start - 1);
    yield path.slice(start);
  }
}

function wordStart(text: string, end: number): number {
  let start = end;
  while (start > 0 && isWordCharacter(text[start - 1] ?? '')) start--;
  return start;
}

/** A citation ends with a word character, but a path such as "(Clipboard)" does not. */
function withoutTrailingPunctuation(path: string): string {
  let end = path.length;
  while (end > 0 && !isWordCharacter(path[end - 1] ?? '')) end--;
  return path.slice(0, end);
}
