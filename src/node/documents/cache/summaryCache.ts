import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { shortHash } from '../../../engine/sent/record';
import { dropLeastUsed } from '../../platform/cacheFolder';
import { pathOfUri } from '../../platform/disk';
import { writeAtomically } from '../../platform/writeAtomically';
import { type CacheEntry, decodeShard, encodeShard, type StoredSummary } from './shard';

const MAX_CACHE_BYTES = 512 * 1024 * 1024;
/** For each workspace folder. An edit rewrites one, and a small selection reads few. */
const SHARDS = 32;
/** What computes summaries. With another build of any of them, the cache starts over. */
const BUNDLES = ['cli.js', 'worker.js', 'index.js', 'secretlint.js'];

interface Shard {
  readonly path: string;
  readonly entries: Map<string, CacheEntry>;
  /** The URIs that this process has asked about. */
  readonly used: Set<string>;
  isChanged: boolean;
}

/** The summaries of files, on disk. No failure of it is an error: what is not found is computed again. */
export class SummaryCache {
  private readonly shards = new Map<string, Shard>();
  private readonly build: string;
  private last?: { readonly root: string; readonly folder: string; readonly shard: Shard };

  /** `assets` is the folder of our bundles. */
  constructor(
    readonly folder: string,
    assets: string,
    private readonly maxBytes = MAX_CACHE_BYTES,
  ) {
    const stats = BUNDLES.map((name) => fs.statSync(join(assets, name), { throwIfNoEntry: false }));
    this.build = JSON.stringify([process.versions.unicode, stats.map((file) => [file?.size, file?.ctimeMs])]);
  }

  get(root: string, uri: string, key: string): StoredSummary | undefined {
    const entry = this.shardOf(root, uri).entries.get(uri);
    return entry?.key === key ? entry.summary : undefined;
  }

  /** What is added to the summary later is stored too. */
  set(root: string, uri: string, key: string, summary: StoredSummary): void {
    const shard = this.shardOf(root, uri);
    shard.entries.set(uri, { key, summary });
    shard.isChanged = true;
  }

  async flush(): Promise<void> {
    let hasWritten = false;
    try {
      for (const shard of [...this.shards.values()]) {
        const { path, entries, used } = shard;
        for (const { summary } of entries.values()) {
          shard.isChanged ||= summary.isChanged;
          summary.isChanged = false;
        }
        if (!shard.isChanged) continue;
        shard.isChanged = false;
        for (const uri of entries.keys())
          if (!used.has(uri) && !fs.existsSync(pathOfUri(uri))) entries.delete(uri);
        fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
        hasWritten = true;
        writeAtomically(path, encodeShard(entries), { mode: 0o600 });
        await setImmediate();
      }
      if (hasWritten) dropLeastUsed(this.folder, this.maxBytes);
    } catch {
      // A read-only or full disk costs only the next start's time.
    }
  }

  /** The files of one folder share a shard, and come one after another. */
  private shardOf(root: string, uri: string): Shard {
    const folder = uri.slice(0, uri.lastIndexOf('/'));
    if (this.last?.folder !== folder || this.last.root !== root) {
      const id = `${parseInt(shortHash(folder), 36) % SHARDS} ${root}`;
      const shard = this.shards.get(id) ?? this.load(id);
      this.shards.set(id, shard);
      this.last = { root, folder, shard };
    }
    this.last.shard.used.add(uri);
    return this.last.shard;
  }

  private load(id: string): Shard {
    const path = join(
      this.folder,
      createHash('sha256').update(`${id} ${this.build}`).digest('hex').slice(0, 32),
    );
    let entries = new Map<string, CacheEntry>();
    try {
      entries = decodeShard(fs.readFileSync(path));
      // The time of a file says when it was last used.
      fs.utimesSync(path, new Date(), new Date());
    } catch {
      // It is missing, or cannot be read or touched.
    }
    return { path, entries, used: new Set(), isChanged: false };
  }
}
