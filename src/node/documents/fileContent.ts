import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { ReadNotes } from '../../engine/model/report';
import { DEFAULT_SKIP_RULES, type SkipRules } from '../../engine/model/skipRules';
import { baseName } from '../../engine/model/uris';
import { isPack } from '../../engine/render/layout';
import { Document, type DocumentInit, type DocumentKind, type TextStorage } from '../../engine/text/document';
import { dataUriPayloads } from '../../engine/text/dataUris';
import { isGenerated, isLfsPointer, isMinified } from '../../engine/text/generated';
import { type TextSource, withLineFeeds } from '../../engine/text/lines';
import { notebookText } from '../../engine/text/notebook';
import type { Skip } from '../platform/fileSystem';
import { LIMITS, skipIfTooManyLines } from '../platform/limits';
import { StoredSummary } from './cache/storedSummary';
import { decode, type Decoded } from './decode';
import type { FileVersion } from './fileVersion';
import { isTerraformState } from './secrets/credentialFiles';
import { asSecrets, findSecrets, type Secret } from './secrets/findSecrets';
import { distinctiveValues, type KnownSecrets } from './secrets/knownSecrets';
import { type AllowedSecrets, type Redacted, withSecretsHidden } from './secrets/redaction';
import type { SecretMatch } from './secrets/secretMatch';

/** What reading tells of a text. The usual values are left out, and a text with only those has no traits. */
interface Traits {
  /** Set if a program wrote the text. */
  readonly machineMade?: 'earlier-pack' | 'lfs-pointer' | 'generated' | 'minified';
  readonly notes?: ReadNotes;
  /** Null for a text that is not stored. */
  readonly storage?: TextStorage | null;
}

const USUAL_STORAGE: TextStorage = { encoding: 'utf-8', hasByteOrderMark: false, lineEnd: '\n' };
const NO_NOTES: ReadNotes = {};
const USUAL_TRAITS: Traits = {};

/** A text as it was read, secrets and all. It is the only way to a `Document`, so nothing leaves unscanned. */
export class FileContent implements TextSource {
  private heldText?: string;
  private secrets?: Promise<Secret[]>;
  /** The document that `summary` is of, for a text with nothing to hide. */
  private plain?: Document;
  /** The last two others, since a tool call may hide a secret that the user has allowed in their own pack. */
  private documents?: readonly { readonly key: string; readonly document: Document }[];

  /** `summary` has the traits, and all that is known of the text with every secret redacted. */
  constructor(
    private readonly name: string,
    readonly summary: StoredSummary,
    /** Where the text can be read again. With this, it need not stay in memory. */
    public version?: FileVersion,
  ) {}

  /**
   * `name` decides which rules apply, such as those for `.env` files. If nothing differs from `earlier`, that is
   * returned, and with it all that was computed from it.
   */
  static of(name: string, read: Decoded | string, earlier?: FileContent): FileContent {
    const decoded = typeof read === 'string' ? { text: read, notes: {} } : read;
    const { text, isNotebook } = shownText(name, decoded.text);
    const notes: ReadNotes = isNotebook ? { ...decoded.notes, notebook: true } : decoded.notes;
    const storage = typeof read === 'string' ? undefined : storageOf(read);
    const isSame =
      earlier?.name === name &&
      earlier.heldText === text &&
      isDeepStrictEqual([earlier.notes, earlier.storage], [notes, storage]);
    if (isSame) return earlier;
    const traits: Traits = {
      machineMade: machineMadeAs(name, text),
      notes: Object.keys(notes).length > 0 ? notes : undefined,
      storage: storage === USUAL_STORAGE ? undefined : (storage ?? null),
    };
    const content = new FileContent(name, new StoredSummary());
    if (traits.machineMade || traits.notes || traits.storage !== undefined)
      content.summary.set('traits', traits);
    content.heldText = text;
    return content;
  }

  /** Only for its own document. */
  readText(keeps: boolean): string {
    if (!this.isPlain) throw new Error('A text was asked for before its scan for secrets.');
    return keeps ? this.text : this.peek();
  }

  private get text(): string {
    return (this.heldText ??= this.peek());
  }

  private peek(): string {
    return this.heldText ?? shownText(this.name, this.version?.read().text ?? '').text;
  }

  private get traits(): Traits {
    return (this.summary.get('traits') as Traits | undefined) ?? USUAL_TRAITS;
  }

  private get notes(): ReadNotes {
    return this.traits.notes ?? NO_NOTES;
  }

  private get storage(): TextStorage | undefined {
    const { storage = USUAL_STORAGE } = this.traits;
    return storage ?? undefined;
  }

  /** The scan has found no secret and no data URI, so a document has this very text. */
  private get isPlain(): boolean {
    return this.summary.get('plain') === true;
  }

  private scan(): Promise<Secret[]> {
    return (this.secrets ??= this.recallOrFindSecrets(this.text));
  }

  /** The summary keeps where secrets lie, but not their ids, from which a weak password could be guessed. */
  private async recallOrFindSecrets(text: string): Promise<Secret[]> {
    const known = this.summary.get('secrets') as SecretMatch[] | undefined;
    if (known) return asSecrets(text, known);
    const secrets = await findSecrets(text, this.name);
    const places = secrets.map(({ start, end, kind, isPrecaution }) => ({ start, end, kind, isPrecaution }));
    if (places.length > 0) this.summary.set('secrets', places);
    return secrets;
  }

  /** Frees the text and what was computed from it, if it can be read again. */
  release(): void {
    if (!this.version) return;
    this.heldText = undefined;
    this.plain?.forget();
    this.documents?.forEach(({ document }) => document.forget());
  }

  /** The text with a placeholder for each data URI, and each secret that is not allowed. Rejects if the scan fails. */
  async redact(allowed: AllowedSecrets = []): Promise<Redacted> {
    if (this.isPlain) return { text: this.text, notes: this.notes };
    const secrets = await this.scan();
    const payloads = dataUriPayloads(this.text);
    if (secrets.length + payloads.length === 0) {
      this.summary.set('plain', true);
      this.secrets = undefined;
      return { text: this.text, notes: this.notes };
    }
    const data = payloads.map((span) => ({
      ...span,
      placeholder: `[${span.end - span.start} characters of data omitted]`,
    }));
    const notes = payloads.length > 0 ? { ...this.notes, dataUris: payloads.length } : this.notes;
    return {
      ...withSecretsHidden({ text: this.text, notes }, secrets, allowed, data),
      secretValues: distinctiveValues(this.text, secrets),
    };
  }

  /** The values to redact in other texts too. */
  async secretValues(): Promise<string[]> {
    if (this.isPlain) return [];
    return distinctiveValues(this.text, await this.scan());
  }

  /** What `toDocument` gives, if the text is known to have nothing to hide. That takes no read and no wait. */
  plainDocument(uri: string, path: string): Document | undefined {
    const { name, plain } = this;
    const isOwnName = path.endsWith(name) && path.lastIndexOf('/') + 1 + name.length === path.length;
    if (!isOwnName || (plain ? plain.uri !== uri : !this.isPlain)) return undefined;
    const { storage, notes, summary } = this;
    return (this.plain ??= new Document({ uri, name, text: this, storage, notes, summary, digest: sha256 }));
  }

  /** `path` is the name in the pack. The same arguments give the same document. */
  async toDocument(
    uri: string,
    path: string,
    { kind, allowedSecrets }: { kind?: DocumentKind; allowedSecrets?: AllowedSecrets },
  ): Promise<Document | Skip> {
    const secrets = this.isPlain ? [] : await this.scan().catch(() => undefined);
    if (!secrets) return SCAN_FAILED;
    const name = path.slice(path.lastIndexOf('/') + 1);
    const key = secrets.length === 0 && !kind ? name : `${name}/${kind}/${String(allowedSecrets ?? '')}`;
    const known = this.documents?.find((entry) => entry.key === key && entry.document.uri === uri);
    if (known) return known.document;
    const redacted = this.isPlain ? { notes: this.notes } : await this.redact(allowedSecrets);
    const plain = kind ? undefined : this.plainDocument(uri, path);
    if (plain) return plain;
    const isAsSummarised =
      name === this.name && !kind && !redacted.notes.secrets?.some(({ allowed }) => allowed);
    const document = createDocument({
      uri,
      name,
      kind,
      storage: this.storage,
      ...redacted,
      text: 'text' in redacted && !this.isPlain ? redacted.text : this,
      summary: isAsSummarised ? this.summary : undefined,
    });
    this.documents = [{ key, document }].concat(this.documents?.slice(0, 1) ?? []);
    return document;
  }

  /** Why the text stays out when it is met inside a folder, if so. */
  skipReason({ detectGenerated }: SkipRules = DEFAULT_SKIP_RULES): Skip | undefined {
    if (isTerraformState(this.name)) return { reason: 'key-file', detail: 'Terraform state' };
    const reason = this.traits.machineMade;
    return reason && (detectGenerated || reason === 'earlier-pack') ? { reason } : undefined;
  }
}

export type { Redacted };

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
export async function redactText(text: string, known?: KnownSecrets): Promise<string> {
  return (await redactTyped(text, known)).text;
}

/** The kinds of the secrets in such a text, each once. */
export async function secretKindsIn(text: string, known: KnownSecrets): Promise<string[]> {
  return [...new Set((await redactTyped(text, known)).notes.secrets?.map(({ kind }) => kind))];
}

async function redactTyped(text: string, known?: KnownSecrets): Promise<Redacted> {
  const own = await FileContent.of('', text).redact();
  return known?.redact(own) ?? own;
}

function shownText(name: string, decoded: string): { text: string; isNotebook: boolean } {
  const cells = /\.ipynb$/i.test(name) ? notebookText(decoded) : undefined;
  return { text: withLineFeeds(cells ?? decoded), isNotebook: cells !== undefined };
}

function machineMadeAs(name: string, text: string): Traits['machineMade'] {
  if (isPack(text)) return 'earlier-pack';
  if (isLfsPointer(text)) return 'lfs-pointer';
  if (isMinified(name, text)) return 'minified';
  return isGenerated(name, text) ? 'generated' : undefined;
}

function storageOf({ text, encoding, hasByteOrderMark }: Decoded): TextStorage {
  const lineEnd = (/\r\n?|\n/.exec(text)?.[0] ?? '\n') as TextStorage['lineEnd'];
  return encoding === 'utf-8' && !hasByteOrderMark && lineEnd === '\n'
    ? USUAL_STORAGE
    : { encoding, hasByteOrderMark, lineEnd };
}

function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
