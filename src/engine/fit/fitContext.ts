import { FilePriority } from '../allocate/filePriority';
import { boundsOf, type Excerpt, excerptOf, wholeExcerpt } from '../cut/excerpt';
import type { CutInput } from '../cut/excerptBuilder';
import { type Markers, markersFor } from '../cut/markers';
import { filesInOrder, type Folder } from '../map/folderTree';
import { type Checkpoint, NO_CHECKPOINT } from '../model/checkpoint';
import { memoize, once } from '../model/memoize';
import type { FitSettings } from '../model/options';
import type { LineRange } from '../model/ranges';
import { toCounterTokens } from '../model/tokenizer';
import { longLineMatches } from '../rank/longLineMatches';
import { projectNameOf } from '../overview/introduction';
import { asksForOverview } from '../overview/overviewTask';
import { type Layout, layoutFor } from '../render/layout';
import type { Item } from '../text/item';
import type { Lines } from '../text/lines';
import { FitCache } from './fitCache';
import { citesCode, searchTextOf } from './rankPassages';
import type { EngineRuntime } from './runtime';

/** What stays the same while different cuts are tried. Its numbers are in the counter's own tokens. */
export interface FitContext extends EngineRuntime {
  readonly cache: FitCache;
  readonly checkpoint: Checkpoint;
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
  const { counter, cache = new FitCache(), checkpoint = NO_CHECKPOINT } = runtime;
  const tree = cache.folders.treeOf(items);
  const files = filesInOrder(tree);
  const specialItems = files.filter(({ picked, pinned, mapOnly, caps, kind, sets }) =>
    Boolean(picked || pinned || mapOnly || caps || kind || sets),
  );
  const lookalikes = cache.lookalikes.filter(files).map((file) => file.document);
  const layout = layoutFor(settings.format, lookalikes, [settings.task ?? '', settings.instructions ?? '']);
  const markers = markersFor(lookalikes, counter);
  // The numbers of a diff's own lines would be taken for those of its file.
  const linesIn: FitContext['linesOf'] = ({ document, kind }) =>
    document.lines(counter, settings.lineNumbers && kind !== 'diff' && kind !== 'gitLog');
  const isMapOnly: FitContext['isMapOnly'] = (file) =>
    !file.pinned && (settings.mapOnly === true || file.mapOnly === true);
  const isOverviewTask = asksForOverview(
    settings.task ?? '',
    once(() => projectNameOf(files)),
  );
  return {
    ...runtime,
    cache,
    checkpoint,
    searchText: searchTextOf(isOverviewTask ? '' : settings.task, specialItems),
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

/** Parsing is slow, so it is for files that keep bodies; an outline needs only the scan. */
export async function cutInputOf(context: FitContext, file: Item, keepsBodies: boolean): Promise<CutInput> {
  const { path, document } = file;
  const parses = keepsBodies && !document.language.grammar?.isIndented;
  const sections = parses ? await document.parsedSections(context.parser) : document.sections;
  const max = context.maxExcerpt(file);
  const bounds = max ? boundsOf(max) : [];
  const { markers, searchText } = context;
  // A trace is part of the search text, so it would match itself everywhere.
  const matches =
    searchText && !citesCode(file) ? () => longLineMatches(document, path, searchText) : undefined;
  return { path, document, sections, bounds, lines: context.linesOf(file), markers, matches };
}

/** All of a file, or the lines that were asked for. Undefined if it has none of them. */
function requestedLines(file: Item, lines: Lines, markers: Markers): Excerpt | undefined {
  if (!file.lines) return wholeExcerpt(lines);
  const kept = file.lines
    .filter(([first]) => first <= lines.count)
    .map(([first, last]): LineRange => [first, Math.min(last, lines.count)]);
  return kept.length > 0 ? excerptOf(lines, kept, markers) : undefined;
}

export type Excerpts = ReadonlyMap<Item, Excerpt>;

/** All that is wanted of each file. */
export function maxExcerpts(context: FitContext, files: readonly Item[]): Excerpts {
  const excerpts = new Map<Item, Excerpt>();
  for (const file of files) {
    const max = context.maxExcerpt(file);
    if (max) excerpts.set(file, max);
  }
  return excerpts;
}

/** What the excerpts take of the budget, with their wrappers. */
export function totalCost(context: FitContext, excerpts: Excerpts): number {
  let cost = 0;
  for (const [file, excerpt] of excerpts) cost += excerpt.cost + context.wrapperTokens(file);
  return cost;
}
