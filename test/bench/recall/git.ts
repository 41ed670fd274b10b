import { execFileSync } from 'node:child_process';
import { URI } from 'vscode-uri';
import type { Entry, FileSystem } from '../../../src/node/platform/fileSystem';

/** Not a `file:` URI, so that the machine's own ignore rules play no part. */
export const ROOT = 'tree:/repository';

export function git(repository: string, args: string[], input?: string): Buffer {
  const command = ['-C', repository, '-c', 'core.quotePath=false', ...args];
  return execFileSync('git', command, { input, maxBuffer: 2 ** 31 - 1, stdio: 'pipe' });
}

/** The tree of one commit at a time. A file's stamp is its hash, so a packer rereads only what differs. */
export class GitTree implements FileSystem {
  private hashes = new Map<string, string>();
  private folders = new Map<string, Entry[]>();
  private readonly blobs = new Map<string, Buffer>();

  constructor(private readonly repository: string) {}

  moveTo(commit: string): void {
    const listing = String(git(this.repository, ['ls-tree', '-r', '-t', '-z', commit]));
    this.hashes = new Map();
    this.folders = new Map([['', []]]);
    for (const [, mode, hash, path] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g)) {
      if (mode === '040000') this.folders.set(path, []);
      else if (mode.startsWith('100')) this.hashes.set(path, hash);
      else continue;
      const slash = path.lastIndexOf('/');
      const entry: Entry = { name: path.slice(slash + 1), kind: mode === '040000' ? 'folder' : 'file' };
      this.folders.get(path.slice(0, Math.max(0, slash)))!.push(entry);
    }
    this.loadBlobs();
  }

  async stat(uri: string) {
    if (this.folders.has(pathOf(uri))) return { kind: 'folder' as const, size: 0, stamp: '' };
    const stamp = this.hashes.get(pathOf(uri)) ?? missing(uri);
    return { kind: 'file' as const, size: this.blobs.get(stamp)!.length, stamp };
  }

  async list(uri: string) {
    return this.folders.get(pathOf(uri)) ?? missing(uri);
  }

  async read(uri: string) {
    return this.blobs.get(this.hashes.get(pathOf(uri)) ?? missing(uri))!;
  }

  private loadBlobs(): void {
    const wanted = [...new Set(this.hashes.values())].filter((hash) => !this.blobs.has(hash));
    const output = git(this.repository, ['cat-file', '--batch'], wanted.map((hash) => `${hash}\n`).join(''));
    let at = 0;
    for (const hash of wanted) {
      const start = output.indexOf('\n', at) + 1;
      const size = Number(output.toString('latin1', at, start).split(' ')[2]);
      // A partial clone lacks its largest files, which then count as empty.
      this.blobs.set(hash, output.subarray(start, start + (size || 0)));
      at = Number.isNaN(size) ? start : start + size + 1;
    }
  }
}

const paths = new Map<string, string>();

function pathOf(uri: string): string {
  if (!paths.has(uri))
    paths.set(uri, uri.startsWith(ROOT) ? URI.parse(uri).path.split('/').slice(2).join('/') : '..');
  return paths.get(uri)!;
}

function missing(uri: string): never {
  throw Object.assign(new Error(`${uri} is not in the tree`), { code: 'ENOENT' });
}
