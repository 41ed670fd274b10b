import { rankPassages } from '../fit/rankPassages';
import type { EngineRuntime } from '../fit/runtime';
import { grouped } from '../model/numbers';
import type { Passage } from '../rank/passage';
import { safeName } from '../render/layout';
import type { Item } from '../text/item';
import { snippet } from './format';
import { quoted } from './toolInputError';

const RANKED_TOKENS = 20_000;
const MAX_PASSAGES = 30;
const MAX_EXACT_LINES = 1_000;
/** A longer string is found by its start, since a regular expression has a largest size. */
const MAX_STRING_LENGTH = 2_000;
/** More file names than this would push the passages off the first page, so the others come later. */
const MAX_LEADING_PATHS = 5;
/** A definition says more than its doc comment, which comes first. */
const COMMENT = /^\s*(\/[/*]|\*|#|--)/;

/**
 * One line for each result: files by name, ranked passages that hold the exact string, its other lines, and
 * then the passages that only share words with it.
 */
export async function search(files: readonly Item[], query: string, runtime: EngineRuntime): Promise<string> {
  const wanted = query.trim().toLowerCase();
  const paths = files
    .filter(({ path }) => path.toLowerCase().includes(wanted))
    .map(({ path }) => safeName(path));
  const passages = await rankPassages(files, query, runtime, { wantedTokens: RANKED_TOKENS });

  const exact = new Map<Item, Map<number, number>>();
  for (const file of new Set([...passages.map((passage) => passage.file), ...files])) {
    await runtime.checkpoint?.();
    exact.set(file, exactLines(file, query.trim()));
  }

  const withString: string[] = [];
  const withWords: string[] = [];
  const words = wanted.match(/[\p{L}\p{N}_]{3,}/gu) ?? [];
  for (const passage of passages.slice(0, MAX_PASSAGES)) {
    const { file, start, end } = passage;
    const hits = [...(exact.get(file) ?? [])].filter(([line]) => start <= line && line < end);
    const hit = hits.find(([line]) => !COMMENT.test(lineOf(file, line))) ?? hits[0];
    if (hit) exact.get(file)?.delete(hit[0]);
    (hit ? withString : withWords).push(row(file, hit ?? bestLine(passage, words), ` (${start + 1}-${end})`));
  }

  const others = [...exact].flatMap(([file, lines]) => [...lines].map((hit) => ({ file, hit })));
  const unlisted = others.length - MAX_EXACT_LINES;
  const rows = [
    ...paths.slice(0, MAX_LEADING_PATHS),
    ...withString,
    ...others.slice(0, MAX_EXACT_LINES).map(({ file, hit }) => row(file, hit)),
    ...(unlisted > 0 ? [`(${grouped(unlisted)} more matching lines. Narrow the query or give a path.)`] : []),
    ...paths.slice(MAX_LEADING_PATHS),
    ...withWords,
  ];
  return (
    rows.join('\n') || `Nothing matches ${quoted(query)}. Try other words; this is no regular expression.`
  );
}

/** A 0-based line, and the column that matters. */
type Hit = readonly [line: number, column: number];

function row(file: Item, [line, column]: Hit, range = ''): string {
  return `${safeName(file.path)}:${line + 1}${range} ${snippet(lineOf(file, line), column)}`;
}

/** By line, the column where `string` first starts in it, in any case. */
function exactLines({ document }: Item, string: string): Map<number, number> {
  const pattern = new RegExp(string.slice(0, MAX_STRING_LENGTH).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');
  const hits = new Map<number, number>();
  let line = 0;
  for (let match = pattern.exec(document.text); match; match = pattern.exec(document.text)) {
    const starts = document.lineStarts;
    while ((starts[line + 1] ?? Infinity) <= match.index) line++;
    hits.set(line, match.index - (starts[line] ?? 0));
    pattern.lastIndex = starts[line + 1] ?? document.text.length;
  }
  return hits;
}

/** The first of the lines with the most words of the query. */
function bestLine({ file, start, end }: Passage, words: readonly string[]): Hit {
  let best: Hit = [start, 0];
  let bestCount = -1;
  for (let line = start; line < end; line++) {
    const text = lineOf(file, line).toLowerCase();
    const columns = words.map((word) => text.indexOf(word)).filter((column) => column >= 0);
    if (columns.length <= bestCount || !/[\p{L}\p{N}]/u.test(text)) continue;
    bestCount = columns.length;
    best = [line, columns[0] ?? 0];
  }
  return best;
}

function lineOf({ document }: Item, line: number): string {
  return document.slice(line, line + 1);
}
