import * as fs from 'node:fs';
import { pathOfUri } from '../../platform/disk';
import { writeAtomically } from '../../platform/writeAtomically';
import { ShardReader, type ShardWriter } from './shardFile';
import { type Home, type Row, StoredSummary } from './storedSummary';

/** The folders' URIs end in a slash. */
type Index = readonly (readonly [folder: string, rows: readonly Row[]])[];

/** The summaries of some folders' files, which one file of the cache holds. */
export class Shard implements Home {
  isChanged = false;
  private readonly folders = new Map<string, Map<string, StoredSummary>>();
  private readonly reader: ShardReader;

  constructor(
    private readonly path: string,
    readonly hold: Home['hold'],
  ) {
    this.reader = new ShardReader(path);
    for (const [folder, rows] of (this.reader.index() ?? []) as Index) {
      const files = this.filesIn(folder);
      for (const row of rows) files.set(row[0], new StoredSummary(row, this));
    }
    try {
      // The time of a file says when it was last used.
      if (this.folders.size > 0) fs.utimesSync(path, new Date(), new Date());
    } catch {
      // It is read-only.
    }
  }

  /** By name. */
  filesIn(folder: string): Map<string, StoredSummary> {
    let files = this.folders.get(folder);
    if (!files) this.folders.set(folder, (files = new Map<string, StoredSummary>()));
    return files;
  }

  read(offset: number, seed: number): Uint8Array | undefined {
    return this.reader.read(offset, seed);
  }

  /** If this throws, the values that were new stay in memory. */
  write(writer: ShardWriter): void {
    this.isChanged = false;
    const written: [StoredSummary, Row][] = [];
    const index: Index = Array.from(this.folders, ([folder, files]) => {
      const rows: Row[] = [];
      for (const [name, summary] of files) {
        if (!summary.isUsed && !fs.existsSync(pathOfUri(folder + name))) continue;
        const row = summary.written(writer.add);
        rows.push(row);
        written.push([summary, row]);
      }
      return [folder, rows] as const;
    }).filter(([, rows]) => rows.length > 0);
    writeAtomically(this.path, writer.finish(index), { mode: 0o600 });
    this.reader.forget();
    for (const [summary, row] of written) summary.adopt(row);
  }
}
