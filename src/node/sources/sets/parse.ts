import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { type SavedSet, type SavedSets, SETS_FILE, setsFileUri } from '../../../engine/sets/savedSet';
import { Refusal } from '../../platform/packError';
import { type Flaw, flawIn, flawInSet } from './validate';

export interface SetsFile {
  /** The URI of its workspace folder. */
  readonly folder: string;
  /** '' when there is no file. */
  readonly text: string;
  /** One with a mistake is here too, as an empty set. */
  readonly sets: SavedSets;
  /** By a set's name. Each stops only what needs that set. */
  readonly mistakes: ReadonlyMap<string, () => BadSetsFile>;
}

/** A mistake at a place in the file. Line and column start at 1. */
export class BadSetsFile extends Refusal {
  constructor(
    readonly uri: string,
    readonly line: number,
    readonly column: number,
    what: string,
  ) {
    super(`${SETS_FILE}:${line}:${column}: ${what}.`);
  }
}

/** Throws `BadSetsFile`. A file of nothing but comments has no sets. */
export function parseSets(folder: string, text: string): SetsFile {
  const mistake = (offset: number, what: string): BadSetsFile => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    return new BadSetsFile(setsFileUri(folder), lines.length, (lines.at(-1)?.length ?? 0) + 1, what);
  };
  try {
    const errors: ParseError[] = [];
    const root = treeOf(text, errors);
    const [error] = errors;
    if (error) throw mistake(error.offset, inWords(error));
    if (!root) return { folder, text, sets: new Map(), mistakes: new Map() };

    const twice = repeatedKey(root);
    if (twice) throw mistake(twice.offset, `${JSON.stringify(twice.value)} is there twice`);
    const content = getNodeValue(root) as { readonly sets?: Record<string, SavedSet> };
    const located = ({ at, message }: Flaw): BadSetsFile =>
      mistake(findNodeAtLocation(root, at)?.offset ?? 0, message);
    const flaw = flawIn(content);
    if (flaw) throw located(flaw);

    const sets = new Map(Object.entries(content.sets ?? {}));
    const mistakes = new Map<string, () => BadSetsFile>();
    for (const [name, set] of sets) {
      const own = flawInSet(name, set);
      if (!own) continue;
      sets.set(name, { include: [] });
      mistakes.set(name, () => located(own));
    }
    return { folder, text, sets, mistakes };
  } catch (error) {
    throw error instanceof RangeError ? mistake(0, 'It is nested too deeply') : error;
  }
}

/** Throws `BadSetsFile` if that set has a mistake. */
export function requireSound({ mistakes }: SetsFile, name: string): void {
  const mistake = mistakes.get(name);
  if (mistake) throw mistake();
}

export function treeOf(text: string, errors: ParseError[] = []): Node | undefined {
  return parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
}

/** "CommaExpected" becomes "Syntax error: comma expected". */
function inWords({ error }: ParseError): string {
  return `Syntax error:${printParseErrorCode(error).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)}`;
}

/** As a merge in git can leave behind. One of the two would be passed over in silence. */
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
