import { memoize } from '../model/memoize';
import { maxOf, sum } from '../model/numbers';
import type { Span } from '../model/ranges';
import type { Counter } from '../model/tokenizer';
import type { CacheSlot } from '../text/document';
import type { Item } from '../text/item';
import { isType } from '../text/sections/patterns';
import type { Section } from '../text/sections/section';
import type { FileFeatures } from './fileFeatures';
import { qualifiedKey } from './mentions';
import { MAX_WHOLE_SECTION_TOKENS, type Piece, piecesOf } from './pieces';
import { lineKey } from './query';
import { byPart, lowerBound, type Part, spanScorer, type WeightedQuery } from './termIndex';
import { nameKey, wordsOf } from './words';

/** How a definition or a heading matches a task. */
export interface OwnerFeatures {
  readonly section: Section;
  /** Without a qualifier such as `Parser::`. */
  readonly name: string;
  readonly tokens: number;
  /** BM25 of all its lines, of the same for the title alone, of its header and of its doc comment. */
  readonly text: number;
  readonly title: number;
  readonly header: number;
  readonly doc: number;
  /** The worth of the task's words in its name, and the share of the name that they are. */
  readonly inName: number;
  readonly shareOfName: number;
  /** The weight in the task of its very name, and whether that is written as code there. */
  readonly named: number;
  readonly namedAndRare: number;
  readonly isNamedAsCode: boolean;
  /** The weight of the innermost frame of a trace that is in it. */
  readonly frame: number;
  readonly hasMembers: boolean;
  readonly isTest: boolean;
}

/** How a piece matches a task. The numbers are by BM25. */
export interface PieceFeatures {
  readonly file: Item;
  readonly piece: Piece;
  readonly text: Readonly<Record<Part, number>>;
  /** With each term weighed by how few of this file's pieces have it, as a share of the file's best. */
  readonly withinFile: number;
  readonly bestLine: number;
  /** How many of its lines the task quotes. */
  readonly quotedLines: number;
  /** With the lines around it; `nearWithinFile` as a share of the file's best. */
  readonly near: number;
  readonly nearWithinFile: number;
  readonly far: number;
  /** 1 if it holds a line that the task cites, and less with the distance. */
  readonly nearCitation: number;
  /** The same for an installed copy of the file. */
  readonly nearInstalledCitation: number;
  readonly owner?: OwnerFeatures;
  /** What encloses the owner, such as a method's class. */
  readonly outer?: OwnerFeatures;
  /** The task has the owner's name after that of its class or its module. */
  readonly isQualified: boolean;
}

const [NEAR_LINES, FAR_LINES] = [12, 60];
/** At this distance in lines a citation counts half. */
const CITATION_HALF_DISTANCE = 12;
const TEST_NAME = /^test(?:s|_.*|[A-Z].*)?$/;

const PIECES: CacheSlot<Piece[]> = { size: 1 };

export function pieceFeatures(
  features: FileFeatures,
  search: WeightedQuery,
  counter: Counter,
): PieceFeatures[] {
  const { file, mentions, path } = features;
  const { query, weights } = search;
  const { document } = file;
  const hits = search.hitsOf(file);
  const pieces = document.cached(PIECES, counter.encoding, () =>
    piecesOf(document.sections, document.lines(counter)),
  );
  const score = spanScorer(hits, weights.all);
  const ownerOf = memoize((section: Section) => ownerFeatures(section, features, search, counter, score));

  const holders = new Uint32Array(query.terms.length);
  for (const { start, end } of pieces) {
    for (const term of new Set(hits.terms.slice(lowerBound(hits.lines, start), lowerBound(hits.lines, end))))
      holders[term] = (holders[term] ?? 0) + 1;
  }
  const localWeights = search.taskWeights.map(
    (weight, term) => weight * Math.log((pieces.length + 1) / ((holders[term] ?? 0) + 0.5)),
  );
  const withinFile = pieces.map(({ start, end }) => score(start, end, 0.6, localWeights));
  const near = pieces.map(({ start, end }) => score(start - NEAR_LINES, end + NEAR_LINES, 1));
  const [bestWithinFile, bestNear] = [maxOf(withinFile) || 1, maxOf(near) || 1];
  const nearness = ({ start, end }: Span, isInstalled: true | undefined): number =>
    maxOf(
      mentions.map(({ line, ...mention }) =>
        line === undefined || mention.isInstalled !== isInstalled
          ? 0
          : 1 / (1 + Math.max(0, start - line, line - end + 1) / CITATION_HALF_DISTANCE),
      ),
    );

  return pieces.map((piece, at) => {
    const { start, end } = piece;
    const [owner, outer] = piece.owners.slice(0, 2).map(ownerOf);
    const { bestLine, quotedLines } = lineMatches(piece, file, search);
    return {
      file,
      piece,
      text: byPart((part) => (bestLine > 0 ? score(start, end, 0.6, weights[part]) : 0)),
      withinFile: (withinFile[at] ?? 0) / bestWithinFile,
      bestLine,
      quotedLines,
      near: near[at] ?? 0,
      nearWithinFile: (near[at] ?? 0) / bestNear,
      far: score(start - FAR_LINES, end + FAR_LINES, 2),
      nearCitation: nearness(piece, undefined),
      nearInstalledCitation: nearness(piece, true),
      owner,
      outer,
      isQualified:
        !!owner?.named && query.qualifiedNames.has(qualifiedKey(outer?.name ?? path.name, owner.name)),
    };
  });
}

function ownerFeatures(
  section: Section,
  { file, frames }: FileFeatures,
  search: WeightedQuery,
  counter: Counter,
  score: ReturnType<typeof spanScorer>,
): OwnerFeatures {
  const { query, weights, taskWeights, definers } = search;
  const { start, end, header, doc } = section;
  const name =
    section.kind === 'definition'
      ? (/[\w$]+(?=\W*$)/.exec(section.name ?? '')?.[0] ?? '')
      : (section.name ?? '');
  const tokens = file.document.lines(counter).tokens(start, end);
  const stems = [...new Set(wordsOf(name).map(search.stemOf))];
  const terms = stems.flatMap((stem) => query.words.get(stem) ?? []);
  const term = query.names.get(nameKey(name)) ?? -1;
  const named = taskWeights[term] ?? 0;
  const ownFrames = named ? frames.filter(({ text }) => text.split(/\W+/).includes(name)) : [];
  // Scanning the body of every small function would take as long as the rest of the ranking.
  const mayHaveMembers =
    tokens > MAX_WHOLE_SECTION_TOKENS ||
    isType(
      file.document
        .line(header?.start ?? start)
        .trim()
        .slice(0, 200),
    );
  return {
    section,
    name,
    tokens,
    text: score(start, end, 0.6 + tokens / 800),
    title: score(start, end, 0.6 + tokens / 800, weights.title),
    header: header ? score(header.start, header.end, 0.3) : 0,
    doc: doc ? score(doc.start, doc.end, 0.6) : 0,
    inName: sum(terms.map((one) => weights.all[one] ?? 0)),
    shareOfName: sum(terms.map((one) => Math.min(1, taskWeights[one] ?? 0))) / (stems.length || 1),
    named,
    namedAndRare: named / Math.sqrt(definers[term] || 1),
    isNamedAsCode: query.terms[term]?.kind === 'name',
    frame: maxOf(ownFrames.map(({ weight }) => weight)),
    hasMembers: mayHaveMembers && section.children.some(({ kind }) => kind === 'definition'),
    isTest: file.role === 'source' && TEST_NAME.test(name),
  };
}

function lineMatches(
  { start, end }: Span,
  file: Item,
  search: WeightedQuery,
): Pick<PieceFeatures, 'bestLine' | 'quotedLines'> {
  const { lines, terms } = search.hitsOf(file);
  let [bestLine, quotedLines] = [0, 0];
  for (let at = lowerBound(lines, start); (lines[at] ?? end) < end;) {
    const [first, line = 0] = [at, lines[at]];
    let worth = 0;
    for (; lines[at] === line; at++) worth += search.weights.all[terms[at] ?? 0] ?? 0;
    bestLine = Math.max(bestLine, worth);
    if (at - first > 2 && search.query.quotedLines.has(lineKey(file.document.slice(line, line + 1))))
      quotedLines++;
  }
  return { bestLine, quotedLines };
}
