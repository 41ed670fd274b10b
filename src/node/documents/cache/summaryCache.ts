import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { folderPrefix, isDirectlyIn } from '../../../engine/model/uris';
import { bucketOf } from '../../../engine/text/names';
import { dropLeastUsed } from '../../platform/cacheFolder';
import type { Stamp } from '../../platform/fileSystem';
import { Shard } from './shard';
import { aligned, ShardReader, ShardWriter } from './shardFile';
import type { StoredSummary } from './storedSummary';

const MAX_CACHE_BYTES = 512 * 1024 * 1024;
/** For each workspace folder. An edit rewrites one, and a small selection reads few. */
const SHARDS = 32;
/** What computes summaries. With another build of any of them, the cache starts over. */
const BUNDLES = ['commands.js', 'worker.js', 'index.js', 'secretlint.js'];

/**
 * New values wait for the disk in blocks of these sizes: a small one for the changes of an edit, and then large
 * ones, whose memory the allocator gives back to the system.
 */
const [FIRST_BLOCK_BYTES, BLOCK_BYTES] = [256 * 1024, 33 * 1024 * 1024];

interface Folder {
  readonly root: string;
  /** It ends in a slash. */
  readonly uri: string;
  readonly shard: Shard;
  readonly files: Map<string, StoredSummary>;
}

/** The summaries of files, on disk. No failure of it is an error: what is not found is computed again. */
export class SummaryCache {
  private readonly shards = new Map<string, Shard[]>();
  /** By path, the values of `remember` that are still to be written. */
  private readonly pending = new Map<string, () => Promise<unknown>>();
  private readonly build: string;
  private last?: Folder;
  private block?: Buffer;
  private blockUsed = 0;

  /** `assets` is the folder of our bundles. */
  constructor(
    readonly folder: string,
    assets: string,
    private readonly maxBytes = MAX_CACHE_BYTES,
  ) {
    const stats = BUNDLES.map((name) => fs.statSync(join(assets, name), { throwIfNoEntry: false }));
    this.build = JSON.stringify([process.versions.unicode, stats.map((file) => [file?.size, file?.ctimeMs])]);
  }

  get(root: string, uri: string, key: Stamp): StoredSummary | undefined {
    const folder = this.folderOf(root, uri);
    const summary = folder.files.get(uri.slice(folder.uri.length));
    if (summary) summary.isUsed = true;
    return summary?.key === numberOf(key) ? summary : undefined;
  }

  has(root: string, uri: string): boolean {
    const folder = this.folderOf(root, uri);
    return folder.files.has(uri.slice(folder.uri.length));
  }

  /** What is added to the summary later is stored too. */
  set(root: string, uri: string, key: Stamp, summary: StoredSummary): void {
    const folder = this.folderOf(root, uri);
    const name = uri.slice(folder.uri.length);
    summary.moveTo(folder.shard, name, numberOf(key));
    folder.files.set(name, summary);
  }

  /** JSON data that `remember` has stored, in this process or another. */
  recall(name: string): unknown {
    const reader = new ShardReader(this.pathOf(name));
    const bytes = reader.index();
    if (!bytes) return undefined;
    reader.markUsed();
    return JSON.parse(new TextDecoder().decode(bytes));
  }

  /** `compute` runs at the next flush, since no request needs its result. Undefined stores nothing. */
  remember(name: string, compute: () => Promise<unknown>): void {
    this.pending.set(this.pathOf(name), compute);
  }

  /** Reads ahead all that is known of a root's files, between other work. */
  async preload(root: string): Promise<void> {
    for (let number = 0; number < SHARDS; number++) {
      if (this.shards.get(root)?.[number]) continue;
      await setImmediate();
      this.shardOf(root, number);
    }
  }

  async flush(): Promise<void> {
    let writer: ShardWriter | undefined;
    try {
      for (const shard of [...this.shards.values()].flat()) {
        if (!shard.isChanged) continue;
        fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
        shard.write((writer ??= new ShardWriter()));
        await setImmediate();
      }
      this.block = undefined;
      for (const [path, compute] of this.pending) {
        this.pending.delete(path);
        const value = await compute();
        if (value === undefined) continue;
        fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
        (writer ??= new ShardWriter()).finish(path, Buffer.from(JSON.stringify(value)));
      }
      if (writer) dropLeastUsed(this.folder, this.maxBytes);
    } catch {
      // A read-only or full disk costs only the next start's time.
    }
  }

  /** The files of one folder share a shard, and come one after another. */
  private folderOf(root: string, file: string): Folder {
    const { last } = this;
    if (last?.root === root && isDirectlyIn(file, last.uri)) return last;
    const uri = folderPrefix(file);
    const shard = this.shardOf(root, bucketOf(uri) % SHARDS);
    return (this.last = { root, uri, shard, files: shard.filesIn(uri) });
  }

  private shardOf(root: string, number: number): Shard {
    const shards = this.shards.get(root) ?? [];
    this.shards.set(root, shards);
    return (shards[number] ??= new Shard(this.pathOf(`${number} ${root}`), this.hold));
  }

  private pathOf(name: string): string {
    return join(this.folder, createHash('sha256').update(`${name} ${this.build}`).digest('hex').slice(0, 32));
  }

  private readonly hold = (bytes: Uint8Array): Uint8Array => {
    if (!this.block || this.blockUsed + bytes.length > this.block.length) {
      this.block = Buffer.allocUnsafeSlow(
        Math.max(bytes.length, this.block ? BLOCK_BYTES : FIRST_BLOCK_BYTES),
      );
      this.blockUsed = 0;
    }
    const copy = new Uint8Array(this.block.buffer, this.blockUsed, bytes.length);
    copy.set(bytes);
    this.blockUsed = aligned(this.blockUsed + bytes.length);
    return copy;
  };
}

function numberOf(key: Stamp): number {
  return typeof key === 'number' ? key : createHash('sha256').update(key).digest().readUIntLE(0, 6);
}
