import * as fs from 'node:fs';
import { pathOfUri } from '../../platform/disk';
import { type Row, RowTable } from './rowTable';
import { ShardReader, type ShardWriter } from './shardFile';
import { type Home, StoredSummary } from './storedSummary';

/** The table's label: whose rows it has, in order. The URIs end in a slash. */
type Folders = [uri: string, rows: number][];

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
    const index = this.reader.index();
    if (!index) return;
    const table = RowTable.fromBytes(index);
    let at = 0;
    for (const [folder, rows] of table.label as Folders) {
      const files = this.filesIn(folder);
      for (const end = at + rows; at < end; at++)
        files.set(table.names[at] ?? '', new StoredSummary(at, this, table));
    }
    this.reader.markUsed();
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
    const [folders, summaries, rows]: [Folders, StoredSummary[], Row[]] = [[], [], []];
    for (const [folder, files] of this.folders) {
      const start = rows.length;
      for (const [name, summary] of files) {
        if (!summary.isUsed && !fs.existsSync(pathOfUri(folder + name))) continue;
        summaries.push(summary);
        rows.push(summary.written(writer.add));
      }
      if (rows.length > start) folders.push([folder, rows.length - start]);
    }
    const table = RowTable.of(rows, folders);
    this.reader.forget();
    writer.finish(this.path, table.toBytes());
    summaries.forEach((summary, at) => summary.adopt(table, at));
  }
}
