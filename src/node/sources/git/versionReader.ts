import { baseName, nearest } from '../../../engine/model/uris';
import { decode } from '../../documents/decode';
import { DocumentStore } from '../../documents/documentStore';
import { FileContent } from '../../documents/fileContent';
import type { Skip } from '../../documents/skip';
import { describeBytes, type Limits, OverLimit } from '../../platform/limits';
import type { Repository } from '../../platform/repository';
import type { Checkpoint } from '../../platform/yieldToEventLoop';
import { unlessPlainFile } from '../files/pathFilter';
import type { Workspace } from '../source';
import { blobs } from './blobs';
import { LINK, SUBMODULE, type Version } from './changes';

/** A version, and whether its text is the working file's or the one that git stores. */
export interface Wanted {
  readonly version: Version;
  readonly working: boolean;
}

/** Reads the sides of one diff. While a text stays the same, so does its `FileContent`. */
export class Versions {
  private stored = new Map<string, { readonly text: FileContent | Skip; readonly bytes: number }>();

  constructor(
    private readonly store: DocumentStore,
    private readonly limits: Limits,
  ) {}

  /** Forgets what it read for earlier calls and is not asked for again. */
  async read(
    wanted: readonly Wanted[],
    {
      repository,
      workspace,
      checkpoint,
    }: { repository: Repository; workspace: Workspace; checkpoint: Checkpoint },
  ): Promise<Map<Version, FileContent | Skip>> {
    const { fileBytes, totalBytes } = this.limits;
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
      if (total > totalBytes) throw new OverLimit(`${describeBytes(totalBytes)} of text`);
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
      } else if (working) {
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
    for await (const [id, blob] of blobs(repository, [...unread.keys()], fileBytes)) {
      for (const version of unread.get(id) ?? []) {
        await checkpoint();
        if ('reason' in blob) note(version, blob);
        else keep(version, contentOf(version, blob, encodingOf(version)), blob.length);
      }
    }
    this.stored = stored;

    return texts;
  }
}

export function contentOf({ uri }: Version, blob: Uint8Array, encoding?: string): FileContent | Skip {
  const decoded = decode(blob, encoding);
  return decoded ? FileContent.of(baseName(uri), decoded) : { reason: 'binary' };
}
