import { FilePriority } from '../allocate/filePriority';
import { boundsOf, type Excerpt, excerptOf, wholeExcerpt } from '../cut/excerpt';
import type { CutInput } from '../cut/excerptBuilder';
import { type Markers, markersFor } from '../cut/markers';
import { filesInOrder, type Folder } from '../map/folderTree';
import { memoize } from '../model/memoize';
import type { FitSettings } from '../model/options';
import type { LineRange } from '../model/ranges';
import { type Counter, toCounterTokens } from '../model/tokenizer';
import type { Passage, RankOptions, Reranker } from '../rank/passage';
import { parseQuery } from '../rank/query';
import { type Layout, layoutFor } from '../render/layout';
import { Document, type Parser } from '../text/document';
import type { Item } from '../text/item';
import type { Lines } from '../text/lines';
import type { Section } from '../text/sections/section';
import { FitCache } from './fitCache';

/** What the engine borrows from the place where it runs. */
export interface EngineRuntime {
  /** Counts in the encoding of the settings' tokenizer. */
  readonly counter: Counter;
  /** Without one, every file is cut by the cheap scan of its lines. */
  readonly parser?: Parser;
  readonly reranker?: Reranker;
  /** Without one, the fit starts from nothing but what the documents hold. */
  readonly cache?: FitCache;
  readonly checkpoint?: () => Promise<void>;
}

/** What stays the same while different cuts are tried. Its numbers are in the counter's own tokens. */
export interface FitContext extends EngineRuntime {
  readonly cache: FitCache;
  readonly checkpoint: () => Promise<void>;
  /** In the order of the pack. */
  readonly files: readonly Item[];
  /** Those that are no plain file of a folder: picked, pinned, capped and so on. Usually few. */
  readonly specialItems: readonly Item[];
  readonly tree: Folder;
  readonly priority: FilePriority;
  readonly settings: FitSettings;
  readonly limit: number;
  /** What the files are ranked for; '' if there is nothing. */
  readonly searchText: string;

  readonly layout: Layout;
  readonly markers: Markers;
  /** As they stand in the pack, so with their numbers where those are wanted. */
  readonly linesOf: (file: Item) => Lines;
  readonly wrapperTokens: (file: Item) => number;
  readonly isMapOnly: (file: Item) => boolean;
  readonly hasMapOnly: boolean;
  /** What it would keep if there were room for all; undefined if that is nothing. */
  readonly maxExcerpt: (file: Item) => Excerpt | undefined;
}

export function createFitContext(
  items: readonly Item[],
  settings: FitSettings,
  runtime: EngineRuntime,
): FitContext {
  const { counter, cache = new FitCache(), checkpoint = noPause } = runtime;
  const tree = cache.folders.treeOf(items);
  const files = filesInOrder(tree);
  const specialItems = files.filter(({ picked, pinned, mapOnly, caps, kind, sets }) =>
    Boolean(picked || pinned || mapOnly || caps || kind || sets),
  );
  const lookalikes = cache.lookalikes.filter(files).map((file) => file.document);
  const layout = layoutFor(settings.format, lookalikes, [settings.task ?? '', settings.instructions ?? '']);
  const markers = markersFor(lookalikes, counter);
  const linesIn: FitContext['linesOf'] = ({ document }) => document.lines(counter, settings.lineNumbers);
  const isMapOnly: FitContext['isMapOnly'] = (file) =>
    !file.pinned && (settings.mapOnly === true || file.mapOnly === true);
  return {
    ...runtime,
    cache,
    checkpoint,
    searchText: searchTextOf(settings.task, specialItems),
    files,
    specialItems,
    tree,
    priority: new FilePriority(files),
    settings,
    limit: toCounterTokens(settings.budget, settings.tokenizer),
    layout,
    markers,
    linesOf: linesIn,
    wrapperTokens: memoize((file: Item) => {
      const { open, close } = layout.file(file);
      return counter.count(open) + counter.count(close);
    }),
    isMapOnly,
    hasMapOnly: (settings.mapOnly ? files : specialItems).some(isMapOnly),
    maxExcerpt: memoize((file: Item) =>
      isMapOnly(file) ? undefined : requestedLines(file, linesIn(file), markers),
    ),
  };
}

/** The same job for a few of its files, as if `limit` were the budget. */
export function narrowContext(context: FitContext, files: readonly Item[], limit: number): FitContext {
  return { ...context, files, specialItems: files, priority: new FilePriority(files), limit };
}

/** The passages of `files` that matter to a task, best first. */
export async function rankPassages(
  files: readonly Item[],
  task: string,
  { counter, reranker, cache = new FitCache(), checkpoint = noPause }: EngineRuntime,
  options: Omit<RankOptions, 'checkpoint'>,
): Promise<Passage[]> {
  const byWords = await cache.rankerFor(task, counter).rank(files, { ...options, checkpoint });
  return reranker ? reranker(files, task, byWords) : byWords;
}

function noPause(): Promise<void> {
  return Promise.resolve();
}

export async function parsedSections(
  file: Item,
  { parser }: Pick<EngineRuntime, 'parser'>,
): Promise<readonly Section[]> {
  return (await parser?.(file.document)) ?? file.document.sections;
}

/** Parsing is slow, so it is for files that keep bodies; an outline needs only the scan. */
export async function cutInputOf(context: FitContext, file: Item, keepsBodies: boolean): Promise<CutInput> {
  const { path, document } = file;
  const sections = keepsBodies ? await parsedSections(file, context) : file.document.sections;
  const max = context.maxExcerpt(file);
  const bounds = max ? boundsOf(max) : [];
  return { path, document, sections, bounds, lines: context.linesOf(file), markers: context.markers };
}

/** All of a file, or the lines that were asked for. Undefined if it has none of them. */
function requestedLines(file: Item, lines: Lines, markers: Markers): Excerpt | undefined {
  if (!file.lines) return wholeExcerpt(lines);
  const kept = file.lines
    .filter(([first]) => first <= lines.count)
    .map(([first, last]): LineRange => [first, Math.min(last, lines.count)]);
  return kept.length > 0 ? excerptOf(lines, kept, markers) : undefined;
}

/** The task, and any stack trace or list of problems, which asks about the lines that it cites. */
function searchTextOf(task: string | undefined, files: readonly Item[]): string {
  const traces = files.filter(citesCode).map(({ document }) => document.text);
  return [task ?? '', ...traces].join('\n').trim();
}

export function citesCode({ kind, document }: Item): boolean {
  return (kind === 'output' || kind === 'problems') && document.derived(citesLines);
}

function citesLines({ text }: Document): boolean {
  return parseQuery(text).mentions.some(({ line }) => line !== undefined);
}
