import { readFileSync } from 'node:fs';
import { pathOfUri, statOf } from '../platform/disk';
import type { Skip, Stat } from '../platform/fileSystem';
import { decode, type Decoded } from './decode';
import { FileContent } from './fileContent';
import { StoredSummary } from './cache/shard';
import type { SummaryCache } from './cache/summaryCache';

/** A file was no longer as it had been summarised when its text was needed. The work must start again. */
export class FileChangedError extends Error {}

/** The steps of a file system's clock: one that shows only whole seconds may take two. */
const [FINE_TICK_MS, COARSE_TICK_MS] = [30, 2_100];

/** A second write within one tick of the clock could leave the same stamp, so a newer file is not known by it. */
export function isSettled({ changedMs }: Stat): boolean {
  return (
    changedMs !== undefined &&
    Date.now() - changedMs > (changedMs % 1_000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS)
  );
}

/** A file on disk as long as its stamp stays the same: its summary can be cached, and its text read again. */
export class FileVersion {
  private readonly key: string;
  private readonly encoding?: string;
  private readonly root?: string;

  constructor(
    private readonly uri: string,
    private readonly stamp: string,
    { encoding, root, target = uri }: { encoding?: string; root?: string; target?: string },
    private readonly cache: SummaryCache | undefined,
  ) {
    this.key = encoding === undefined && target === uri ? stamp : `${stamp} ${encoding} ${target}`;
    this.encoding = encoding;
    this.root = root;
  }

  cachedContent(name: string): FileContent | Skip | undefined {
    const summary = this.root === undefined ? undefined : this.cache?.get(this.root, this.uri, this.key);
    if (!summary) return undefined;
    if (summary.get('binary')) return { reason: 'binary' };
    const content = new FileContent(name, summary);
    content.reread = () => this.read();
    return content;
  }

  /** `content` was read from this version. */
  attach(content: FileContent | Skip): void {
    const isText = content instanceof FileContent;
    if (isText) content.reread = () => this.read();
    if (this.root !== undefined && (isText || content.reason === 'binary'))
      this.cache?.set(
        this.root,
        this.uri,
        this.key,
        isText ? content.summary : new StoredSummary({ binary: true }),
      );
  }

  private read(): Decoded {
    const path = pathOfUri(this.uri);
    const isSame = (): boolean => statOf(path).stamp === this.stamp;
    try {
      // Checked before too, since the file may have become a pipe, or huge.
      const decoded = isSame() ? decode(readFileSync(path), this.encoding) : undefined;
      if (decoded && isSame()) return decoded;
    } catch {
      // It is gone, or can no longer be read.
    }
    throw new FileChangedError('Files keep changing while they are read. Try again.');
  }
}
