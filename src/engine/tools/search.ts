import { rankPassages } from '../fit/rankPassages';
import type { EngineRuntime } from '../fit/runtime';
import { LANGUAGES } from '../languages/languages';
import { grouped, plural } from '../model/numbers';
import type { Span } from '../model/ranges';
import type { Passage } from '../rank/passage';
import { safeName } from '../render/layout';
import type { Document } from '../text/document';
import type { Item } from '../text/item';
import { byRole, type DefinitionHit, findDefinitions, ownerOf, ownNameOf } from './findDefinitions';
import { snippet } from './format';
import {
  type Hit,
  matchingLines,
  regexPattern,
  stringPattern,
  type TimeLimit,
  wholeNamePattern,
} from './matchingLines';
import type { Arguments } from './parseCall';
import { quoted } from './toolInputError';

/** The counts, for the first page, and the rows. */
export interface SearchResult {
  readonly heading: string;
  readonly text: string;
}

interface Group {
  /** Absent where the summary says what the rows are. */
  readonly label?: string;
  readonly rows: readonly string[];
}

const RANKED_TOKENS = 5_000;
const MAX_RELATED = 15;
/** Passages that share a word with a name are seldom what its seeker wants. */
const MAX_RELATED_TO_NAME = 5;
const MAX_ROWS = 1_000;
/** More of these than this would push the other groups off the first page, so the rest come later. */
const MAX_LEADING_ROWS = 5;
/** Only so many rows name the definition that they lie in, since that takes a scan of their files. */
const MAX_OWNED_ROWS = 60;
const COMMENT = /^\s*(\/[/*]|\*[\s/]|#(?![[\w])|--\s)/;
const LOOKS_LIKE_REGEX = /\.[*+]|\\[bdsw(.]|\w\|\w|^\^|\[\w-\w/;

/** Exact hits, counted, and apart from them the passages that only share words with the query. */
export async function search(
  files: readonly Item[],
  call: Arguments<'search'>,
  runtime: EngineRuntime,
  timeLimit: TimeLimit,
): Promise<SearchResult> {
  const { checkpoint } = runtime;
  const ordered = files.toSorted(byRole);
  if (call.regex) {
    const hits = await matchingLines(ordered, regexPattern(call.query), checkpoint, timeLimit);
    return resultOf(
      hits.length > 0
        ? `Matches of ${quoted(call.query)}: ${countOf(hits)}.`
        : `Nothing matches ${quoted(call.query)} in ${plural(files.length, 'file')}. ${regexAdvice(call.query)}`.trim(),
      [{ rows: rowsOf(hits) }],
    );
  }

  const query = call.query.trim();
  const name = ownNameOf(query);
  const exact = await matchingLines(ordered, stringPattern(query), checkpoint);
  const named =
    name === undefined
      ? []
      : await matchingLines(name === query ? filesOf(exact) : ordered, wholeNamePattern(name), checkpoint);
  const definitions = findDefinitions(query, named).filter(({ section }) => section.kind === 'definition');
  const wanted = query.toLowerCase();
  const paths = ordered
    .filter(({ path }) => path.toLowerCase().includes(wanted))
    .map(({ path }) => safeName(path));
  const firstPaths = {
    label: `Paths that have it (${grouped(paths.length)})`,
    rows: paths.slice(0, MAX_LEADING_ROWS),
  };
  const laterPaths = { label: 'More paths', rows: paths.slice(MAX_LEADING_ROWS) };
  const summary =
    exact.length > 0
      ? `Exact hits for ${quoted(query)}: ${countOf(exact)}.`
      : `No exact hit for ${quoted(query)} in ${plural(files.length, 'file')}.`;

  if (name !== undefined && definitions.length > 0) {
    const { counts, groups } = symbolGroups(query, name, { definitions, named, exact });
    return resultOf(`${summary} ${counts}`, [...groups, firstPaths, laterPaths]);
  }

  const passages = await rankPassages(files, query, runtime, { wantedTokens: RANKED_TOKENS });
  const { best, rest, related } = inOrderOfPassages(exact, passages);
  const words = wanted.match(/[\p{L}\p{N}_]{3,}/gu) ?? [];
  const relatedRows = related
    .slice(0, name === undefined ? MAX_RELATED : MAX_RELATED_TO_NAME)
    .map((passage) => row(bestLine(passage, words), rangeOf(passage)));
  const advice =
    exact.length === 0 && LOOKS_LIKE_REGEX.test(query) ? ' For a regular expression, set regex to true.' : '';
  if (exact.length + paths.length + related.length === 0)
    return resultOf(`Nothing matches ${quoted(query)} in ${plural(files.length, 'file')}.${advice}`, []);
  return resultOf(summary + advice, [
    firstPaths,
    { label: paths.length > 0 ? 'Exact hits' : undefined, rows: [...best, ...rowsOf(rest)] },
    laterPaths,
    { label: 'Related, not exact (they only share words with it)', rows: relatedRows },
  ]);
}

/** Grep's operators are plain characters in JavaScript, where they may be meant as such. */
function regexAdvice(query: string): string {
  if (/\\[|<>]/.test(query)) return String.raw`Unlike grep, write | for "or" and \b for a word's edge.`;
  return query.startsWith('(?i)') ? '' : 'Start with (?i) for any case.';
}

/** Uses are found by name, so those of two symbols with one name are not told apart. */
function symbolGroups(
  query: string,
  name: string,
  { definitions, named, exact }: { definitions: DefinitionHit[]; named: Hit[]; exact: Hit[] },
): { counts: string; groups: Group[] } {
  const whole = wholeNamePattern(query);
  const isWhole = ({ file, line }: Hit): boolean => file.document.line(line).search(whole) >= 0;
  const mentions = without(named, definitions);
  const own = name === query ? mentions : mentions.filter(isWhole);
  const uses = own.filter(isCode);
  const byName = without(mentions, own).filter(isCode);
  const kinds: [label: string, hits: readonly Hit[]][] = [
    ['Uses', uses],
    [`Possible uses, as ${quoted(name)} alone`, byName],
    ['In comments and documents', without(own, uses)],
    ['In a longer name or another case', without(exact, [...definitions, ...own])],
  ];
  const rows = definitions
    .slice(0, MAX_ROWS)
    .map((hit) => row(hit, `${rangeOf(hit.section)} ${inOwner(hit)}`.trim()));
  const [first, ...others] = kinds.map(([label, hits], index) => ({
    label: `${label} (${grouped(hits.length)})`,
    rows: rowsOf(hits, index < 2 ? MAX_OWNED_ROWS : 0),
  }));
  return {
    counts: `${plural(definitions.length, 'definition')}, ${plural(uses.length + byName.length, byName.length > 0 ? 'possible use' : 'use')} in code.`,
    groups: [
      { label: 'Definitions', rows: rows.slice(0, MAX_LEADING_ROWS) },
      ...(first ? [first] : []),
      { label: 'More definitions', rows: rows.slice(MAX_LEADING_ROWS) },
      ...others,
    ],
  };
}

/** One row for each passage that has a hit, the other hits, and the passages that have none. */
function inOrderOfPassages(
  exact: readonly Hit[],
  passages: readonly Passage[],
): { best: string[]; rest: Hit[]; related: Passage[] } {
  const best = new Map<Hit, string>();
  const related: Passage[] = [];
  const ranked = new Set(passages.map(({ file }) => file));
  const candidates = exact.filter(({ file }) => ranked.has(file));
  for (const passage of passages) {
    const { file, start, end } = passage;
    const hits = candidates.filter((hit) => hit.file === file && start <= hit.line && hit.line < end);
    const hit = hits.find(isCode) ?? hits[0];
    if (hit) best.set(hit, row(hit, rangeOf(passage)));
    else related.push(passage);
  }
  return { best: [...best.values()], rest: exact.filter((hit) => !best.has(hit)), related };
}

/** The first label is part of the heading, so that the text starts with a row. */
function resultOf(summary: string, groups: readonly Group[]): SearchResult {
  const [first, ...others] = groups.filter(({ rows }) => rows.length > 0);
  const labelOf = (group?: Group): string[] => (group?.label === undefined ? [] : [`${group.label}:`]);
  return {
    heading: [summary, ...labelOf(first)].join('\n'),
    text: [...(first?.rows ?? []), ...others.flatMap((group) => [...labelOf(group), ...group.rows])].join(
      '\n',
    ),
  };
}

function rowsOf(hits: readonly Hit[], withOwners = 0): string[] {
  const rows = hits.slice(0, MAX_ROWS).map((hit, index) => row(hit, index < withOwners ? inOwner(hit) : ''));
  const unlisted = hits.length - rows.length;
  return unlisted > 0
    ? [...rows, `(${grouped(unlisted)} more matching lines. Narrow the query or give a path.)`]
    : rows;
}

function row({ file, line, column }: Hit, note?: string): string {
  return `${safeName(file.path)}:${line + 1}${note ? ` (${note})` : ''} ${snippet(file.document.line(line), column)}`;
}

function inOwner(hit: Hit): string {
  const owner = ownerOf(hit);
  return owner && `in ${owner}`;
}

function rangeOf({ start, end }: Span): string {
  return `${start + 1}-${end}`;
}

function countOf(hits: readonly Hit[]): string {
  return `${plural(hits.length, 'line')} in ${plural(filesOf(hits).length, 'file')}`;
}

function filesOf(hits: readonly Hit[]): Item[] {
  return [...new Set(hits.map(({ file }) => file))];
}

function without(hits: readonly Hit[], others: readonly Hit[]): Hit[] {
  const lines = new Map<Item, Set<number>>();
  for (const { file, line } of others) lines.set(file, (lines.get(file) ?? new Set<number>()).add(line));
  return hits.filter(({ file, line }) => !lines.get(file)?.has(line));
}

function isCode({ file: { document }, line }: Hit): boolean {
  if (document.language.role === 'prose' || COMMENT.test(document.line(line))) return false;
  const at = document.lineStarts[line + 1] ?? 0;
  const from = document.lineStarts[line] ?? 0;
  return !document.derived(docstringsIn).some(({ start, end }) => start < at && from < end);
}

/** In characters. They follow a signature or start the file, unlike other strings in triple quotes. */
function docstringsIn({ text, language }: Document): Span[] {
  if (language !== LANGUAGES.python) return [];
  return [...text.matchAll(/"""[^]*?"""/g)]
    .filter(({ index }) => /(?:^|:\n)\s*r?$/.test(text.slice(Math.max(0, index - 80), index)))
    .map(({ 0: string, index }) => ({ start: index, end: index + string.length }));
}

/** The first of the lines with the most words of the query. */
function bestLine({ file, start, end }: Passage, words: readonly string[]): Hit {
  let best: Hit = { file, line: start, column: 0 };
  let bestCount = -1;
  for (let line = start; line < end; line++) {
    const text = file.document.line(line).toLowerCase();
    const columns = words.map((word) => text.indexOf(word)).filter((column) => column >= 0);
    if (columns.length <= bestCount || !/[\p{L}\p{N}]/u.test(text)) continue;
    bestCount = columns.length;
    best = { file, line, column: columns[0] ?? 0 };
  }
  return best;
}
