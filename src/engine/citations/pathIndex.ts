import { isOriginUri } from '../selection/origin';
import { isInWord, type Citation } from './citations';

export interface NamedFile {
  readonly uri: string;
  /** As the pack names it. */
  readonly path: string;
}

/** The files whose paths end as a citation does. */
export interface Ending {
  readonly text: string;
  /** The one that has no more to its path than this, or else the only one. Absent if there are several. */
  readonly file?: NamedFile;
}

interface Entry {
  exact?: NamedFile;
  /** At most two, which is enough to tell. */
  readonly files: NamedFile[];
}

/** Finds files by the end of their path. Only files with a name that is asked for are indexed. */
export class PathIndex {
  private readonly unindexed = new Map<string, NamedFile[]>();
  private readonly entries = new Map<string, Entry>();

  constructor(files: readonly NamedFile[]) {
    for (const file of files) {
      const path = withoutClosers(file.path);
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
  longestEnding({ before, name, after }: Citation): Ending | undefined {
    for (const file of this.unindexed.get(name)?.splice(0) ?? []) this.index(file);
    let longest: Ending | undefined;
    for (const text of endings(before + name)) {
      const entry = this.entries.get(text);
      if (!entry) break;
      const file = entry.exact ?? (entry.files.length === 1 ? entry.files[0] : undefined);
      const isClosed = !file || after.startsWith(file.path.slice(withoutClosers(file.path).length));
      if (entry.files.length > 0 && isClosed) longest = { text, file };
    }
    return longest;
  }

  private index(file: NamedFile): void {
    const packPath = withoutClosers(file.path);
    // A file's part of a diff must not pass for the file.
    const isItem = isOriginUri(file.uri) || !file.uri.includes('/');
    // The place on disk tells apart what the pack's names do not, as for roots that were given other names.
    for (const path of isItem ? [packPath] : [packPath, withoutClosers(decodeURIComponent(file.uri))]) {
      for (const text of endings(path)) {
        const entry = this.entries.get(text) ?? { files: [] };
        this.entries.set(text, entry);
        if (text === packPath) entry.exact = file;
        const isWholeSegments = text === packPath || (!isItem && path.at(-text.length - 1) === '/');
        if (isWholeSegments && entry.files.length < 2 && entry.files[0] !== file) entry.files.push(file);
      }
    }
  }
}

/** Ever longer, and none starts in the middle of a word. */
function* endings(path: string): Generator<string> {
  for (let start = path.length + 1; start > 0;) {
    start = wordStart(path, start - 1);
    yield path.slice(start);
  }
}

function wordStart(text: string, end: number): number {
  let start = end;
  while (start > 0 && isInWord(text[start - 1] ?? '')) start--;
  return start;
}

/** A citation ends with a word, as "(Clipboard)" does not. */
function withoutClosers(path: string): string {
  let end = path.length;
  while (end > 0 && !isInWord(path[end - 1] ?? '')) end--;
  return path.slice(0, end);
}
