import { ListCache } from '../model/listCache';
import type { Counter } from '../model/tokenizer';
import type { Item } from '../text/item';
import { createPathParser, type PathTerms } from './paths';

/** What ranking needs of each file whatever the task, by its index in `files`. */
export interface FileFacts {
  readonly files: readonly Item[];
  readonly paths: readonly PathTerms[];
  readonly tokens: readonly number[];
}

export class FileFactsCache {
  private parse?: (path: string) => PathTerms;
  private readonly paths = new ListCache((path: string) => (this.parse ??= createPathParser())(path));
  private readonly tokens = new ListCache(({ document }: Item) => document.tokens(this.counter));

  constructor(private readonly counter: Counter) {}

  of(files: readonly Item[]): FileFacts {
    const paths = this.paths.map(files.map(({ path }) => path));
    // It remembers every word that it has met.
    this.parse = undefined;
    return { files, paths, tokens: this.tokens.map(files) };
  }
}
