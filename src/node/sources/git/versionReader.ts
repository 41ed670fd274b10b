import type { Checkpoint } from '../../../engine/model/checkpoint';
import { nearest } from '../../../engine/model/uris';
import type { DocumentStore } from '../../documents/documentStore';
import { contentOfBytes, FileContent } from '../../documents/fileContent';
import type { Skip } from '../../platform/fileSystem';
import { checkTotalBytes, type Limits, skipIfTooLarge } from '../../platform/limits';
import type { Repository } from '../../platform/repository';
import { unlessPlainFile } from '../files/pathFilter';
import type { Workspace } from '../source';
import { LINK, SUBMODULE, type Version } from './changes';

/** A version, and whether its text is the working file's or the one that git stores. */
interface Wanted {
  readonly version: Version;
  readonly working: boolean;
}

/** Reads the sides of one diff. While a text stays the same, so does its `FileContent`. */
export class VersionReader {
  private stored = new Map<string, { readonly text: FileContent | Skip; readonly bytes: number }>();

  constructor(
    private readonly store: DocumentStore,
    private readonly limits: Limits,
  ) {}

  /** Forgets what it read for earlier calls and is not asked for again. */
  async read(
    wanted: readonly Wanted[],
    repository: Repository,
    workspace: Workspace,
    checkpoint: Checkpoint,
  ): Promise<Map<Version, FileContent | Skip>> {
    const encodingOf = ({ uri }: Version): string | undefined =>
      nearest(uri, (at) => workspace.encodings?.[at]);
    const keyOf = (version: Version): string =>
      JSON.stringify([version.id, version.path, encodingOf(version)]);
    const texts = new Map<Version, FileContent | Skip>();
    const stored: typeof this.stored = new Map();
    let total = 0;
    const note = (version: Version, text: FileContent | Skip, bytes = 0): void => {
      texts.set(version, text);
      if (text instanceof FileContent) total += bytes;
      checkTotalBytes(total, this.limits);
    };
    const keep = (version: Version, text: FileContent | Skip, bytes = 0): void => {
      note(version, text, bytes);
      stored.set(keyOf(version), { text, bytes });
    };

    const unread = new Map<string, Version[]>();
    for (const { version, working } of wanted) {
      await checkpoint();
      const { uri, mode, id = '' } = version;
      if (mode === SUBMODULE) {
        const text = `Subproject commit ${id || '(another is checked out)'}\n`;
        note(version, FileContent.of('', text));
      } else if (working && !(await isOnlyInGit(version, workspace))) {
        const options = { fresh: true, unsaved: workspace.unsaved[uri], encoding: encodingOf(version) };
        const opened = (await unlessPlainFile(uri)) ?? (await this.store.open(uri, options));
        if ('reason' in opened) note(version, opened);
        else note(version, await opened.read(), opened.bytes);
      } else if (mode === LINK) {
        note(version, { reason: 'special-file', detail: 'a link' });
      } else {
        const known = this.stored.get(keyOf(version));
        if (known) keep(version, known.text, known.bytes);
        else if (unread.has(id)) unread.get(id)?.push(version);
        else unread.set(id, [version]);
      }
    }
    for await (const [id, blob] of blobs(repository, [...unread.keys()], this.limits)) {
      for (const version of unread.get(id) ?? []) {
        await checkpoint();
        if ('reason' in blob) note(version, blob);
        else keep(version, contentOfBytes(version.uri, blob, encodingOf(version)), blob.length);
      }
    }
    this.stored = stored;
    return texts;
  }
}

/** Outside a sparse checkout, git vouches for a working file that is not on the disk. */
async function isOnlyInGit({ id, uri }: Version, { unsaved }: Workspace): Promise<boolean> {
  return id !== undefined && unsaved[uri] === undefined && (await unlessPlainFile(uri))?.reason === 'missing';
}

/** So much is asked of git at once, or one blob if that is larger. */
const BATCH_BYTES = 32 * 1024 * 1024;
const NOT_IN_GIT: Skip = { reason: 'unreadable', detail: 'git lacks this version' };

/** The bytes of each blob as it is stored, through no filter. Many share one process. */
export async function* blobs(
  repository: Repository,
  ids: readonly string[],
  limits: Limits,
): AsyncGenerator<readonly [id: string, blob: Uint8Array | Skip]> {
  if (ids.length === 0) return;
  const listing = await repository.bytes(['cat-file', '--batch-check'], `${ids.join('\n')}\n`);
  const lines = String(listing).trimEnd().split('\n').reverse();
  while (lines.length > 0) {
    const batch: { id: string; size: number }[] = [];
    for (let bytes = 0; bytes < BATCH_BYTES && lines.length > 0;) {
      const [id = '', type, size] = lines.pop()?.split(' ') ?? [];
      const skip = type === 'blob' ? skipIfTooLarge(Number(size), limits) : NOT_IN_GIT;
      if (skip) yield [id, skip];
      else {
        batch.push({ id, size: Number(size) });
        bytes += Number(size);
      }
    }
    const output = await repository.bytes(['cat-file', '--batch'], batch.map(({ id }) => `${id}\n`).join(''));
    let end = -1;
    for (const { id, size } of batch) {
      const start = output.indexOf('\n', end + 1) + 1;
      end = start + size;
      yield [id, output.subarray(start, end)];
    }
  }
}
