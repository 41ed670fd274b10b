import type { Checkpoint } from '../model/checkpoint';
import { plural } from '../model/numbers';
import { safeName } from '../render/layout';
import type { Item } from '../text/item';
import type { Section } from '../text/sections/section';
import { symbolsNamed } from '../text/symbols';
import { type DefinitionHit, findDefinitions, ownerOf, ownNameOf } from './findDefinitions';
import { titleOf } from './format';
import { matchingLines, wholeNamePattern } from './matchingLines';
import { countLineBreaks, firstPage, type PageLimits } from './page';
import type { Arguments } from './parseCall';
import { quoted, ToolInputError } from './toolInputError';

/** Lines, 1-based and inclusive. */
interface ReadRange {
  readonly first: number;
  readonly last: number;
  readonly note?: string;
}

const MAX_OTHER_DEFINITIONS = 5;

/** The file that best defines `symbol`, and its definitions in other files. */
export async function locate(
  symbol: string,
  files: readonly Item[],
  checkpoint?: Checkpoint,
): Promise<{ file: Item; elsewhere: DefinitionHit[] }> {
  const hits = await matchingLines(
    files,
    wholeNamePattern(ownNameOf(symbol.trim()) ?? symbol.trim()),
    checkpoint,
  );
  const definitions = findDefinitions(symbol, hits);
  const file = definitions[0]?.file;
  if (file) return { file, elsewhere: definitions.filter((other) => other.file !== file) };
  const advice = hits.length > 0 ? 'Use search for the lines that have the name.' : 'No line has the name.';
  throw new ToolInputError(
    `Found no definition of ${quoted(symbol)} in ${plural(files.length, 'file')}. ${advice}`,
  );
}

/** One page of numbered lines. `offset` skips characters of the first, to get through a giant one. */
export function read(
  file: Item,
  sections: readonly Section[],
  call: Arguments<'read'>,
  limits: PageLimits,
  elsewhere: readonly DefinitionHit[] = [],
): string {
  const starts = file.document.lineStarts;
  const count = starts.length - 1;
  if (count === 0) return titleOf(file);
  const whole: ReadRange =
    call.symbol === undefined
      ? { first: 1, last: count }
      : rangeOf(symbolsNamed(file, sections, call.symbol), call.symbol, call.startLine, elsewhere);
  const { startLine: first = whole.first, endLine = whole.last, offset = 0 } = call;
  if (first > count) throw new ToolInputError(`startLine ${first} is past the end of ${titleOf(file)}.`);
  if (endLine < first)
    throw new ToolInputError(
      `The range ends at line ${endLine}, before its start at ${first}. Give a later endLine.`,
    );
  const last = Math.min(endLine, count);
  const from = (starts[first - 1] ?? 0) + offset;
  if (from >= (starts[first] ?? 0))
    throw new ToolInputError(`offset ${offset} is past the end of line ${first}. Leave it out.`);

  // Every line costs a token, so no more than this can be shown.
  const end = starts[Math.min(last, first + limits.tokens)];
  let number = first;
  const heading = `${titleOf(file)}${whole.note ?? ''}\n${first}|`;
  const body = file.document.text.slice(from, end).replace(/\n$/, '');
  const text = heading + body.replace(/\n/g, () => `\n${++number}|`);
  const marker = (shown: number): string => {
    const lines = countLineBreaks(text.slice(heading.length, shown));
    const next = first + lines;
    const skipped = lines === 0 ? offset + shown - heading.length : 0;
    const resume = skipped + offset > 0 ? ` and offset=${skipped}` : '';
    return `[More up to line ${last}. Repeat this call with startLine=${next}${resume}.]`;
  };
  return firstPage(text, limits, marker, heading.length);
}

/** Of several symbols with one name, a later page stays in the one that holds its `startLine`. */
function rangeOf(
  definitions: readonly Section[],
  name: string,
  startLine: number | undefined,
  elsewhere: readonly DefinitionHit[],
): ReadRange {
  const found = definitions.map((section) => ({
    first: section.start + 1,
    last: section.end,
  }));
  const chosen =
    found.find(({ first, last }) => startLine && first <= startLine && startLine <= last) ?? found[0];
  if (!chosen)
    throw new ToolInputError(`This file defines no ${quoted(name)}. Use outline for its symbols, or search.`);
  const others = [
    ...found.filter((range) => range !== chosen).map(({ first, last }) => `${first}-${last}`),
    ...elsewhere.map(placeOf),
  ];
  if (others.length === 0) return chosen;
  const more =
    others.length > MAX_OTHER_DEFINITIONS ? ` and ${others.length - MAX_OTHER_DEFINITIONS} more` : '';
  return {
    ...chosen,
    note: `; the symbol is also at ${others.slice(0, MAX_OTHER_DEFINITIONS).join(', ')}${more}`,
  };
}

function placeOf(definition: DefinitionHit): string {
  const { file, section } = definition;
  const owner = ownerOf(definition);
  return `${safeName(file.path)}:${section.start + 1}-${section.end}${owner && ` (in ${owner})`}`;
}
