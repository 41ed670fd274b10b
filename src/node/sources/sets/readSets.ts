import { diffChars } from 'diff';
import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import * as z from 'zod/mini';
import { type FileSystem, skipForError } from '../../platform/fileSystem';
import { describeBytes } from '../../platform/limits';
import { PackError } from '../../platform/packError';
import {
  type SavedSet,
  type SavedSets,
  savedSetSchema,
  SETS_FILE,
  SETS_VERSION,
  setsFileSchema,
  setsFileUri,
} from './schema';

export interface StoredSetsFile extends SetsFile {
  /** '' if the file has none. It is no part of `text`. */
  readonly byteOrderMark: string;
}

const MAX_BYTES = 32 * 1024 * 1024;
const MAX_NAMES_SHOWN = 10;

/** A folder's sets; none if it has no such file. `unsaved` stands in for the file. Throws `PackError`. */
export async function readSets(
  folder: string,
  fileSystem: FileSystem,
  unsaved?: string,
): Promise<StoredSetsFile> {
  const whole = unsaved ?? (await storedText(setsFileUri(folder), fileSystem));
  const byteOrderMark = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
  return { ...parseSets(folder, whole.slice(byteOrderMark.length)), byteOrderMark };
}

/** Throws `PackError` if there is none. `container` is the set that names this one. */
export function setNamed({ sets }: SetsFile, name: string, container?: string): SavedSet {
  const set = sets.get(name);
  if (set) return set;
  if (container !== undefined) {
    throw new PackError(`The set "${container}" contains "${name}", but ${SETS_FILE} has no such set.`);
  }
  const names = [...sets.keys()].slice(0, MAX_NAMES_SHOWN).map((known) => `"${known}"`);
  const known =
    names.length > 0 ? ` It has ${names.join(', ')}${sets.size > names.length ? ' and more' : ''}.` : '';
  throw new PackError(`There is no set "${name}" in ${SETS_FILE}.${known}`);
}

async function storedText(uri: string, fileSystem: FileSystem): Promise<string> {
  let bytes: Uint8Array;
  try {
    const { kind, size } = await fileSystem.stat(uri);
    if (kind !== 'file') throw new PackError(`${SETS_FILE} is not a file.`);
    if (size > MAX_BYTES) throw new PackError(`${SETS_FILE} is larger than ${describeBytes(MAX_BYTES)}.`);
    bytes = await fileSystem.read(uri);
  } catch (error) {
    if (error instanceof PackError) throw error;
    const { reason, detail = reason } = skipForError(error);
    if (reason === 'missing') return '';
    throw new PackError(`${SETS_FILE} cannot be read (${detail}).`);
  }
  try {
    // Strictly, since a guess would damage the file when it is written back.
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new PackError(`${SETS_FILE} is not UTF-8. Save it in that encoding.`);
  }
}

export interface SetsFile {
  /** The URI of its workspace folder. */
  readonly folder: string;
  /** '' when there is no file. */
  readonly text: string;
  /** A set with a mistake is here too, as an empty set. */
  readonly sets: SavedSets;
  /** By a set's name. A mistake stops only what needs that set. Lazy, because finding its line is slow. */
  readonly mistakes: ReadonlyMap<string, () => SetsFileError>;
}

/** A mistake at a place in the file. Line and column start at 1. */
export class SetsFileError extends PackError {
  constructor(
    readonly uri: string,
    readonly line: number,
    readonly column: number,
    message: string,
  ) {
    super(`${SETS_FILE}:${line}:${column}: ${message}.`);
  }
}

/** Throws `SetsFileError`. A file of nothing but comments has no sets. */
export function parseSets(folder: string, text: string): SetsFile {
  const mistake = (offset: number, message: string): SetsFileError => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return new SetsFileError(setsFileUri(folder), lines.length, (lines.at(-1)?.length ?? 0) + 1, message);
  };
  try {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [error] = errors;
    if (error) throw mistake(error.offset, describeSyntaxError(error));
    if (!root) return { folder, text, sets: new Map(), mistakes: new Map() };

    const repeated = repeatedKey(root);
    if (repeated) throw mistake(repeated.offset, `${JSON.stringify(repeated.value)} is there twice`);
    const located = ({ path, message }: Issue): SetsFileError =>
      mistake(findNodeAtLocation(root, path)?.offset ?? 0, message);
    const version: unknown = findNodeAtLocation(root, ['version'])?.value;
    if (typeof version === 'number' && version > SETS_VERSION) {
      const message = `Version ${version} is from a newer Context Fit. Update to use these sets`;
      throw located({ path: ['version'], message });
    }
    const content = getNodeValue(root) as { readonly sets?: Record<string, SavedSet> };
    const fileIssue = firstIssue(setsFileSchema(z.unknown()), content, []);
    if (fileIssue) throw located(fileIssue);

    const sets = new Map(Object.entries(content.sets ?? {}));
    const mistakes = new Map<string, () => SetsFileError>();
    for (const [name, set] of sets) {
      const issue = firstIssue(savedSetSchema, set, ['sets', name]) ?? mistypedKey(set, ['sets', name]);
      if (!issue) continue;
      sets.set(name, { include: [] });
      mistakes.set(name, () => located(issue));
    }
    return { folder, text, sets, mistakes };
  } catch (error) {
    throw error instanceof RangeError ? mistake(0, 'It is nested too deeply') : error;
  }
}

/** Throws `SetsFileError` if that set has a mistake. */
export function requireValid({ mistakes }: SetsFile, name: string): void {
  const mistake = mistakes.get(name);
  if (mistake) throw mistake();
}

/** "CommaExpected" becomes "Syntax error: comma expected". */
function describeSyntaxError({ error }: ParseError): string {
  return `Syntax error:${printParseErrorCode(error).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)}`;
}

/** A merge in git can leave a key twice, and the parser would silently drop one of the two. */
function repeatedKey({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of children) {
    const key = type === 'object' ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    seen.add(key?.value);
    const inner = child.children && repeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}

interface Issue {
  readonly path: JSONPath;
  readonly message: string;
}

/** Other unknown keys only get a warning, but passing over one of these would let in what the user keeps out. */
function mistypedKey(set: SavedSet, path: JSONPath): Issue | undefined {
  for (const key of Object.keys(set)) {
    const meant = ['exclude', 'adjust'].find((known) => {
      const typed = key.trim().toLowerCase();
      return (
        key !== known &&
        (typed.startsWith(known.slice(0, 5)) || diffChars(known, typed, { maxEditLength: 2 }))
      );
    });
    if (meant)
      return { path: [...path, key], message: `${JSON.stringify(key)} is no key of a set. Write "${meant}"` };
  }
  return undefined;
}

function firstIssue(schema: z.ZodMiniType, value: unknown, path: JSONPath): Issue | undefined {
  const issue = z.safeParse(schema, value, { error: expectation, reportInput: true }).error?.issues[0];
  return issue && explain(issue, path);
}

function explain(issue: z.core.$ZodIssue, parentPath: JSONPath): Issue {
  const path = [...parentPath, ...(issue.path as JSONPath)];
  // Of a union's branches, the one that got past the value's type has the telling issue.
  const inner =
    issue.code === 'invalid_union'
      ? issue.errors.flat().find(({ code, path }) => code !== 'invalid_type' || path.length > 0)
      : issue.code === 'invalid_key' && issue.issues[0];
  if (inner) return explain(inner, path);
  if (issue.code === 'custom') return { path, message: issue.message };
  const key = path.at(-1);
  const subject =
    typeof key === 'string' ? JSON.stringify(key) : key === undefined ? 'The content' : 'This entry';
  if (issue.input === undefined) return { path: path.slice(0, -1), message: `${subject} is missing` };
  return { path, message: `${subject} must be ${issue.message}` };
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'a string',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
};

/** What a value must be, for a schema with no message of its own. */
function expectation(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type') return TYPE_NAMES[issue.expected];
  if (issue.code !== 'invalid_value') return undefined;
  const values = issue.values.map((value) => JSON.stringify(value));
  return [values.slice(0, -1).join(', '), values.at(-1)].filter(Boolean).join(' or ');
}
