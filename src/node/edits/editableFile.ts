import { Refusal } from '../../engine/edits/edit';
import { RedactedText } from '../../engine/edits/restore';
import { baseName, nearest } from '../../engine/model/uris';
import { notebookText } from '../../engine/text/notebook';
import { decode, encode } from '../documents/decode';
import { documentFormatOf } from '../documents/extract/formats';
import { FileContent } from '../documents/fileContent';
import { isEnvFile } from '../documents/secrets/envValues';
import type { KnownSecrets } from '../documents/secrets/knownSecrets';
import { skipForError } from '../platform/fileSystem';
import { MAX_EDITED_LINES, skipIfTooLarge, skipIfTooManyLines } from '../platform/limits';
import type { SourceServices, Workspace } from '../sources/source';

/** A file as an edit finds it. One that does not exist has no bytes and an empty text. */
export interface EditableFile {
  readonly text: string;
  readonly redacted: RedactedText;
  /** How many are redacted. */
  readonly secrets: number;
  /** As stored. Of an unsaved text, its UTF-8. */
  readonly bytes?: Uint8Array;
  readonly isUnsaved: boolean;
  /** The bytes of a new text, stored as the old one is. Throws a `Refusal`. */
  encode(text: string): Uint8Array;
}

/** `real` is where the URI leads, and `known` has the secrets of other files. Throws a `Refusal`. */
export async function openEditable(
  uri: string,
  real: string,
  workspace: Workspace,
  services: SourceServices,
  known: KnownSecrets,
): Promise<EditableFile> {
  const format = documentFormatOf(uri) ?? documentFormatOf(real);
  if (format) throw new Refusal(`${format} files are sent as text, and edits to them are not written back.`);
  const unsaved = workspace.unsaved[uri] ?? workspace.unsaved[real];
  const isUnsaved = unsaved !== undefined;
  const stated = isUnsaved ? undefined : nearest(uri, (at) => workspace.encodings?.[at]);
  const bytes = isUnsaved ? Buffer.from(unsaved) : await bytesOf(uri, services);
  const decoded = decode(bytes ?? new Uint8Array(), stated);
  if (!decoded) throw new Refusal('It is not a text file.');
  const tooLong = skipIfTooManyLines(decoded.text, { fileLines: MAX_EDITED_LINES });
  if (tooLong) throw new Refusal(`It is too large (${tooLong.detail}).`);
  const name = baseName(isEnvFile(baseName(real)) ? real : uri);
  const cells = /\.ipynb$/i.test(name) ? notebookText(decoded.text) : undefined;
  const text = cells ?? decoded.text;
  const { text: shown, redactions = [], notes } = known.redact(await FileContent.of(name, decoded).redact());
  return {
    text,
    redacted: new RedactedText(text, { text: shown, redactions }),
    secrets: notes.secrets?.length ?? 0,
    bytes,
    isUnsaved,
    encode(edited) {
      if (/\.ipynb$/i.test(name) && (cells !== undefined || notebookText(edited) === undefined))
        throw new Refusal(
          'It is a notebook. Its cells are sent as text, and edits to them are not written back.',
        );
      if (Buffer.compare(encode(text, decoded, stated) ?? new Uint8Array(), bytes ?? new Uint8Array()) !== 0)
        throw new Refusal(
          `It has bytes that are not ${decoded.encoding} text, which writing it would change.`,
        );
      const result = encode(edited, decoded, stated);
      if (!result)
        throw new Refusal(
          `The new text has characters that ${stated ?? decoded.encoding}, the file's encoding, lacks.`,
        );
      return result;
    },
  };
}

async function bytesOf(uri: string, { fileSystem, limits }: SourceServices): Promise<Uint8Array | undefined> {
  try {
    const { kind, size } = await fileSystem.stat(uri);
    if (kind !== 'file') throw new Refusal('It is not a file.');
    const tooLarge = skipIfTooLarge(size, limits);
    if (tooLarge) throw new Refusal(`It is too large (${tooLarge.detail}).`);
    return await fileSystem.read(uri);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const { reason, detail } = skipForError(error);
    if (reason === 'missing') return undefined;
    throw new Refusal(`It cannot be read (${detail ?? reason}).`);
  }
}
