// What is remembered of the packs that left: which version of each file the model got, and which of its lines.
// No text is kept, only a short hash of each redacted line.
import * as z from 'zod/mini';
import { sum } from '../model/numbers';
import { joinRanges, type LineRange, subtractRanges } from '../model/ranges';
import type { FileReport } from '../model/report';
import type { Document } from '../text/document';
import { fnv1a } from '../text/fnv';
import { joinLines } from '../text/lines';

export interface SentRecord {
  readonly version: 1;
  /** Newest first. A file may have several versions. */
  readonly files: readonly SentFile[];
  /** The packs since the last full copy. */
  readonly conversation?: SentConversation;
  /** Newest first. It tells an answer that is applied for the second time. */
  readonly applied: readonly AppliedAnswer[];
  /** The URIs of the selected files that had secrets, shown or not, newest first. */
  readonly secretsIn?: readonly string[];
}

export interface SentFile {
  readonly uri: string;
  /** As the pack named it. */
  readonly path: string;
  /** The hashes of all its lines, joined. */
  readonly lines: string;
  /** The lines that this pack had whole. */
  readonly shown: readonly LineRange[];
  /** With those of the conversation's earlier packs. */
  readonly seen: readonly LineRange[];
  /** Changed lines that a follow-up had no room for. The next one has them. */
  readonly owed?: readonly LineRange[];
  /** It is the newest version in the current conversation. */
  readonly inConversation?: boolean;
  /** How many secrets it had, if any. */
  readonly secrets?: number;
}

export interface SentConversation {
  readonly packs: number;
  readonly tokens: number;
  /** Hashes of the last task and instructions. */
  readonly task: string;
  readonly instructions: string;
  /** The joined hashes of the URIs of the files that were selected, shown or not. */
  readonly selected: string;
  /** The joined fingerprints of those files, in the same order, which tell a moved file from a new one. */
  readonly fingerprints?: string;
}

export interface AppliedAnswer {
  readonly uri: string;
  /** Hashes of the answer's edits to the file, and of the text that they made. */
  readonly edits: string;
  readonly result: string;
}

/** What one pack adds to the record. */
export interface SentPack extends Omit<SentConversation, 'packs'>, Pick<SentRecord, 'secretsIn'> {
  readonly files: readonly SentFile[];
  /** Set for a follow-up: the files that it told the model to forget. */
  readonly gone?: readonly string[];
}

export const EMPTY_RECORD: SentRecord = { version: 1, files: [], applied: [] };

const HASH_LENGTH = 6;
const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz';
const MAX_LINES = 1_000_000;
const MAX_FILES = 20_000;
const MAX_VERSIONS = 4;
const MAX_APPLIED = 500;

export const recordSchema: z.ZodMiniType<SentRecord> = z.lazy(() => {
  const [text, count] = [z.string(), z.int().check(z.minimum(0))];
  const ranges = z.array(z.tuple([count, count]));
  return z.object({
    version: z.literal(1),
    files: z.array(
      z.object({
        uri: text,
        path: text,
        lines: text,
        shown: ranges,
        seen: ranges,
        owed: z.optional(ranges),
        inConversation: z.optional(z.boolean()),
        secrets: z.optional(count),
      }),
    ),
    conversation: z.optional(
      z.object({
        packs: count,
        tokens: count,
        task: text,
        instructions: text,
        selected: text,
        fingerprints: z.optional(text),
      }),
    ),
    applied: z.array(z.object({ uri: text, edits: text, result: text })),
    secretsIn: z.optional(z.array(text)),
  });
});

/** FNV-1a, in six characters. */
export function shortHash(text: string, start = 0, end = text.length): string {
  return spelled(hashOf(text, start, end));
}

function hashOf(text: string, start?: number, end?: number): number {
  return fnv1a(text, start, end) >>> 1;
}

/** In base 36. `toString` takes several times as long, and a pack has a hash for each line. */
function spelled(hash: number): string {
  const digit = (unit: number): number => DIGITS.charCodeAt(((hash / unit) | 0) % 36);
  return String.fromCharCode(
    digit(36 ** 5),
    digit(36 ** 4),
    digit(36 ** 3),
    digit(36 ** 2),
    digit(36),
    digit(1),
  );
}

export function splitHashes(joined: string): string[] {
  return Array.from({ length: joined.length / HASH_LENGTH }, (_, at) =>
    joined.slice(at * HASH_LENGTH, (at + 1) * HASH_LENGTH),
  );
}

/** Stands for a line with a secret that the user allowed: a short password could be guessed from its hash. */
export const UNHASHED = '-'.repeat(HASH_LENGTH);

export function lineHashes({ text, lineStarts, notes }: Document): string {
  const unhashed = new Set(notes.secrets?.filter(({ allowed }) => allowed).map(({ line }) => line - 1));
  return joinLines(lineStarts.length - 1, (at) => {
    const end = lineStarts[at + 1] ?? 0;
    return unhashed.has(at)
      ? UNHASHED
      : shortHash(text, lineStarts[at], text[end - 1] === '\n' ? end - 1 : end);
  });
}

/** The record has no room for a longer file, so its lines need no hashes. */
export function fitsRecord({ lineCount }: Document): boolean {
  return lineCount <= MAX_LINES;
}

/** Of the size and the end alone, since every selected file gets one. */
export function fingerprint(document: Document): string {
  const hash = document.summarised('fingerprint', () => {
    const text = document.peek();
    const end = document.notes.secrets?.some(({ allowed }) => allowed) ? '' : text.slice(-200);
    return hashOf(`${text.length} ${document.lineCount} ${end}`);
  });
  return spelled(hash);
}

export function sentFile(
  document: Document,
  { path, kept }: Pick<FileReport, 'path' | 'kept'>,
  seen = kept,
): SentFile {
  const secrets = document.notes.secrets?.length;
  return {
    uri: document.uri,
    path,
    lines: document.derived(lineHashes),
    shown: kept,
    seen,
    ...(secrets && { secrets }),
  };
}

/** The files to read again for the values that earlier packs redacted, since no value is stored. */
export function secretSourcesOf({ secretsIn = [] }: Pick<SentRecord, 'secretsIn'>): { uri: string }[] {
  return secretsIn.map((uri) => ({ uri }));
}

/**
 * How a pack left. `copy` starts a conversation, or goes on with it if the pack is a follow-up. `lines` adds what the
 * model asked for. `aside` is any other way, such as our own chat, and leaves the conversation as it is.
 */
export type Way = 'copy' | 'lines' | 'aside';

export function withPack(record: SentRecord, pack: SentPack, way: Way): SentRecord {
  if (way === 'lines') return withLines(record, pack);
  const { files, gone, secretsIn: sources = [], ...figures } = pack;
  const secretsIn = [...new Set([...sources, ...(record.secretsIn ?? [])])].slice(0, MAX_FILES);
  const isReplaced = new Set([...files.map(({ uri }) => uri), ...(gone ?? [])]);
  const stays = ({ uri }: SentFile): boolean =>
    way === 'aside' || (gone !== undefined && !isReplaced.has(uri));
  const all = [
    ...files.map((file) => (way === 'copy' ? { ...file, inConversation: true } : file)),
    ...record.files.map((file) => (stays(file) ? file : { ...file, inConversation: undefined })),
  ];
  const earlier = gone && record.conversation;
  const conversation = {
    ...figures,
    packs: (earlier?.packs ?? 0) + 1,
    tokens: sum([earlier?.tokens ?? 0, figures.tokens]),
  };
  return {
    ...record,
    files: bounded(all),
    ...(secretsIn.length > 0 && { secretsIn }),
    conversation: way === 'copy' ? conversation : record.conversation,
  };
}

/** Lines of a file that has changed since are set aside, so that the next follow-up still tells of the change. */
function withLines(record: SentRecord, pack: SentPack): SentRecord {
  if (!record.conversation) return withPack(record, pack, 'aside');
  const current = new Map(record.files.filter((file) => file.inConversation).map((file) => [file.uri, file]));
  const hasChanged = ({ uri, lines }: SentFile): boolean => (current.get(uri)?.lines ?? lines) !== lines;
  const files = pack.files
    .filter((file) => !hasChanged(file))
    .map((file) => {
      const { seen = [], owed } = current.get(file.uri) ?? {};
      return {
        ...file,
        seen: joinRanges([...file.seen, ...seen]),
        owed: owed && subtractRanges(owed, file.shown),
      };
    });
  const added = withPack(record, { ...record.conversation, tokens: pack.tokens, files, gone: [] }, 'copy');
  return withPack(added, { ...pack, files: pack.files.filter(hasChanged) }, 'aside');
}

/** The versions stay, since an answer to them may still come. */
export function withoutConversation({ files, applied, secretsIn }: SentRecord): SentRecord {
  return {
    version: 1,
    files: files.map((file) => ({ ...file, inConversation: undefined })),
    applied,
    secretsIn,
  };
}

export function withApplied(record: SentRecord, applied: readonly AppliedAnswer[]): SentRecord {
  return { ...record, applied: [...applied, ...record.applied].slice(0, MAX_APPLIED) };
}

/** The conversation's files have the first claim on the room, and then the newest. */
function bounded(files: readonly SentFile[]): SentFile[] {
  const versions = new Map<string, SentFile[]>();
  const kept = new Set<SentFile>();
  let left = MAX_LINES * HASH_LENGTH;
  for (const file of files.toSorted(
    (a, b) => Number(b.inConversation ?? 0) - Number(a.inConversation ?? 0),
  )) {
    const newer = versions.get(file.uri) ?? [];
    const isRepeat = newer.some(
      ({ lines, shown }) => lines === file.lines && String(shown) === String(file.shown),
    );
    if (isRepeat || newer.length === MAX_VERSIONS || file.lines.length > left || kept.size === MAX_FILES)
      continue;
    versions.set(file.uri, [...newer, file]);
    kept.add(file);
    left -= file.lines.length;
  }
  return files.filter((file) => kept.has(file));
}

/** Whether the budget kept some changed lines out of a follow-up. */
export function owesChanges(pack: SentPack | undefined): boolean {
  return pack?.files.some(({ owed = [] }) => owed.length > 0) ?? false;
}
