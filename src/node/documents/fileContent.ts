import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Span } from '../../engine/model/ranges';
import type { ReadNotes } from '../../engine/model/report';
import { DEFAULT_SKIP_RULES, type SkipRules } from '../../engine/model/skipRules';
import { baseName } from '../../engine/model/uris';
import { isPack } from '../../engine/render/layout';
import type { Rule } from '../../engine/selection/selection';
import {
  Document,
  type DocumentInit,
  type DocumentKind,
  type Redaction,
  type TextStorage,
} from '../../engine/text/document';
import { dataUriPayloads } from '../../engine/text/dataUris';
import { isGenerated, isLfsPointer, isMinified } from '../../engine/text/generated';
import { withLineFeeds } from '../../engine/text/lines';
import { notebookText } from '../../engine/text/notebook';
import type { Skip } from '../platform/fileSystem';
import { LIMITS, skipIfTooManyLines } from '../platform/limits';
import { decode, type Decoded } from './decode';
import { findSecrets, type Secret } from './secrets/findSecrets';

/** A text as it was read, secrets and all. It is the only way to a `Document`, so nothing leaves unscanned. */
export class FileContent {
  /** Set if a program wrote the text. */
  private readonly machineMade: 'earlier-pack' | 'lfs-pointer' | 'generated' | 'minified' | undefined;
  private secrets?: Promise<Secret[]>;
  /** The last two, since a tool call may hide a secret that the user has allowed in their own pack. */
  private documents: readonly { readonly key: string; readonly document: Document }[] = [];

  private constructor(
    private readonly name: string,
    private readonly text: string,
    private readonly notes: ReadNotes,
    private readonly storage: TextStorage | undefined,
  ) {
    if (isPack(text)) this.machineMade = 'earlier-pack';
    else if (isLfsPointer(text)) this.machineMade = 'lfs-pointer';
    else if (isMinified(name, text)) this.machineMade = 'minified';
    else if (isGenerated(name, text)) this.machineMade = 'generated';
  }

  /**
   * `name` decides which rules apply, such as those for `.env` files. If nothing differs from `earlier`, that is
   * returned, and with it all that was computed from it.
   */
  static of(name: string, read: Decoded | string, earlier?: FileContent): FileContent {
    const decoded = typeof read === 'string' ? { text: read, notes: {} } : read;
    const cells = /\.ipynb$/i.test(name) ? notebookText(decoded.text) : undefined;
    const raw = cells ?? decoded.text;
    const text = withLineFeeds(raw);
    const notes: ReadNotes = cells === undefined ? decoded.notes : { ...decoded.notes, notebook: true };
    const storage = typeof read === 'string' ? undefined : storageOf(read);
    const isSame =
      earlier?.name === name &&
      earlier.text === text &&
      isDeepStrictEqual([earlier.notes, earlier.storage], [notes, storage]);
    return isSame ? earlier : new FileContent(name, text, notes, storage);
  }

  /** The text with a placeholder for each data URI, and each secret that is not allowed. Rejects if the scan fails. */
  async redact(allowed: AllowedSecrets = []): Promise<Redacted> {
    const secrets = await (this.secrets ??= findSecrets(this.text, this.name));
    const payloads = dataUriPayloads(this.text);
    if (secrets.length + payloads.length === 0) return { text: this.text, notes: this.notes };
    const isAllowed = ({ id, line }: Pick<Secret, 'id' | 'line'>): boolean =>
      allowed === 'all' || allowed.includes(id) || allowed.includes(line);
    const findings = secrets.map(({ line, kind, id }) => ({
      line,
      kind,
      id,
      allowed: isAllowed({ id, line }),
    }));
    const hidden = [
      ...secrets
        .filter((secret) => !isAllowed(secret))
        .map((secret) => ({ ...secret, label: `REDACTED: ${secret.kind}` })),
      ...payloads.map((span) => ({ ...span, label: `${span.end - span.start} characters of data omitted` })),
    ];
    const notes = {
      ...this.notes,
      ...(secrets.length > 0 && { secrets: findings }),
      ...(payloads.length > 0 && { dataUris: payloads.length }),
    };
    return { ...withPlaceholders(this.text, hidden), notes };
  }

  /** `path` is the name in the pack. The same arguments give the same document. */
  async toDocument(
    uri: string,
    path: string,
    { kind, allowedSecrets }: { kind?: DocumentKind; allowedSecrets?: AllowedSecrets },
  ): Promise<Document | Skip> {
    const secrets = await (this.secrets ??= findSecrets(this.text, this.name)).catch(() => undefined);
    if (!secrets) return SCAN_FAILED;
    const name = path.slice(path.lastIndexOf('/') + 1);
    const key = secrets.length === 0 && !kind ? name : `${name}/${kind}/${String(allowedSecrets ?? '')}`;
    const known = this.documents.find((entry) => entry.key === key && entry.document.uri === uri);
    if (known) return known.document;
    const redacted = await this.redact(allowedSecrets);
    const document = createDocument({ uri, name, kind, storage: this.storage, ...redacted });
    this.documents = [{ key, document }].concat(this.documents.slice(0, 1));
    return document;
  }

  /** Why the text stays out when it is met inside a folder, if so. */
  skipReason({ detectGenerated }: SkipRules = DEFAULT_SKIP_RULES): Skip | undefined {
    const reason = this.machineMade;
    return reason && (detectGenerated || reason === 'earlier-pack') ? { reason } : undefined;
  }
}

export type Redacted = Pick<DocumentInit, 'text' | 'redactions'> & { readonly notes: ReadNotes };
export type AllowedSecrets = Rule['allowedSecrets'];

export const SCAN_FAILED: Skip = { reason: 'unreadable', detail: 'the scan for secrets failed' };

/** The text must be redacted already. */
export function createDocument(init: Omit<DocumentInit, 'digest'>): Document {
  return new Document({ ...init, digest: sha256 });
}

/** The content of bytes that do not come through the store, such as a version from git. */
export function contentOfBytes(uri: string, bytes: Uint8Array, encoding?: string): FileContent | Skip {
  const decoded = decode(bytes, encoding);
  if (!decoded) return { reason: 'binary' };
  return skipIfTooManyLines(decoded.text, LIMITS) ?? FileContent.of(baseName(uri), decoded);
}

/** For a text that is no file, such as a prompt or a task. */
export async function redactText(text: string): Promise<string> {
  return (await FileContent.of('', text).redact()).text;
}

function storageOf({ text, encoding, hasByteOrderMark }: Decoded): TextStorage {
  const lineEnd = (/\r\n?|\n/.exec(text)?.[0] ?? '\n') as TextStorage['lineEnd'];
  return { encoding, hasByteOrderMark, lineEnd };
}

/** Line breaks stay, so line numbers hold. */
function withPlaceholders(
  original: string,
  hidden: readonly (Span & { readonly label: string })[],
): Omit<Redacted, 'notes'> {
  const redactions: Redaction[] = [];
  let text = '';
  let position = 0;
  for (const { start, end, label } of hidden.toSorted((a, b) => a.start - b.start)) {
    if (end <= position) continue;
    const hiddenText = original.slice(Math.max(position, start), end);
    const placeholder = `[${label}]${hiddenText.replace(/[^\n]+/g, '')}`;
    text += original.slice(position, start);
    redactions.push({ start: text.length, end: text.length + placeholder.length, hiddenText });
    text += placeholder;
    position = end;
  }
  return { text: text + original.slice(position), redactions };
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
