import { Precedence } from '../allocate/precedence';
import { boundsOf, type Excerpt, excerptOf, wholeExcerpt } from '../cut/excerpt';
import type { Cuttable } from '../cut/excerptBuilder';
import { hasFalseMarker, type Markers, markersFor } from '../cut/markers';
import { filesInOrder, type Folder, liveFolderTree } from '../map/folderTree';
import { incrementalFilter } from '../model/incremental';
import { memoize } from '../model/memoize';
import type { FitSettings } from '../model/options';
import type { LineRange } from '../model/ranges';
import { type Counter, toCounterTokens } from '../model/tokenizer';
import type { Ranker, RankOptions } from '../rank/passage';
import { rankPassages } from '../rank/rank';
import { hasFileTag, type Layout, layoutFor } from '../render/layout';
import type { TextItem } from '../text/item';
import { type Lines, linesOf } from '../text/lines';
import { scanSections } from '../text/sections/scan';
import type { Parser, Section } from '../text/sections/section';
import { questionOf } from './passages';

/** What the engine borrows from the place where it runs. */
export interface Tools {
  /** Counts in the encoding of the settings' tokenizer. */
  readonly counter: Counter;
  /** Without one, every file is cut by the cheap scan of its lines. */
  readonly parser?: Parser;
  /** By the task's words unless given. */
  readonly ranker?: Ranker;
  readonly pause?: () => Promise<void>;
}

/** What stays the same while different cuts are tried. Its numbers are in the counter's own tokens. */
export interface Job extends Omit<RankOptions, 'wantedTokens'> {
  /** In the order of the pack. */
  readonly files: readonly TextItem[];
  /** Those that are no plain file of a folder: picked, pinned, capped and so on. Usually few. */
  readonly chosen: readonly TextItem[];
  readonly tree: Folder;
  readonly precedence: Precedence;
  readonly settings: FitSettings;
  readonly limit: number;
  /** What the files are ranked for; '' if there is nothing. */
  readonly question: string;
  readonly ranker: Ranker;
  readonly parser?: Parser;
  readonly layout: Layout;
  readonly markers: Markers;
  /** As they stand in the pack, so with their numbers where those are wanted. */
  readonly linesOf: (file: TextItem) => Lines;
  readonly wrapperTokens: (file: TextItem) => number;
  readonly isMapOnly: (file: TextItem) => boolean;
  readonly hasMapOnly: boolean;
  /** What it would keep if there were room for all; undefined if that is nothing. */
  readonly mostOf: (file: TextItem) => Excerpt | undefined;
}

export function jobFor(items: readonly TextItem[], settings: FitSettings, tools: Tools): Job {
  const { counter } = tools;
  const tree = liveFolderTree(items);
  const files = filesInOrder(tree);
  const chosen = chosenIn(files);
  const sources = withLookalikes(files).map((file) => file.source);
  const prompts = [settings.task, settings.instructions].map((text = '') => ({ text }));
  const layout = layoutFor(settings.format, [...sources, ...prompts]);
  const markers = markersFor(sources, counter);
  const linesIn: Job['linesOf'] = ({ source }) => linesOf(source, counter, settings.lineNumbers);
  const isMapOnly: Job['isMapOnly'] = (file) =>
    !file.pinned && (settings.mapOnly === true || file.mapOnly === true);
  return {
    ...rankingTools(tools),
    parser: tools.parser,
    question: questionOf(settings.task, chosen),
    files,
    chosen,
    tree,
    precedence: new Precedence(files),
    settings,
    limit: toCounterTokens(settings.budget, settings.tokenizer),
    layout,
    markers,
    linesOf: linesIn,
    wrapperTokens: memoize((file: TextItem) => {
      const { open, close } = layout.file(file);
      return counter.count(open) + counter.count(close);
    }),
    isMapOnly,
    hasMapOnly: (settings.mapOnly ? files : chosen).some(isMapOnly),
    mostOf: memoize((file: TextItem) =>
      isMapOnly(file) ? undefined : askedExcerpt(file, linesIn(file), markers),
    ),
  };
}

const chosenIn = incrementalFilter(({ picked, pinned, mapOnly, caps, kind, sets }: TextItem) =>
  Boolean(picked || pinned || mapOnly || caps || kind || sets),
);
const withLookalikes = incrementalFilter(
  ({ source }: TextItem) => hasFileTag(source) || hasFalseMarker(source),
);

/** The same job for a few of its files, as if `limit` were the budget. */
export function jobWithin(job: Job, files: readonly TextItem[], limit: number): Job {
  return { ...job, files, chosen: files, precedence: new Precedence(files), limit };
}

export function rankingTools(tools: Tools): Pick<Job, 'counter' | 'ranker' | 'pause'> {
  return {
    counter: tools.counter,
    ranker: tools.ranker ?? rankPassages,
    pause: tools.pause ?? (() => Promise.resolve()),
  };
}

export async function parsedSections(
  file: TextItem,
  { parser }: Pick<Tools, 'parser'>,
): Promise<readonly Section[]> {
  return (await parser?.(file)) ?? scanSections(file);
}

/** Parsing is slow, so it is for files that keep bodies; an outline needs only the scan. */
export async function cuttable(job: Job, file: TextItem, keepsBodies: boolean): Promise<Cuttable> {
  const { path, source, kind } = file;
  const sections = keepsBodies ? await parsedSections(file, job) : scanSections(file);
  const most = job.mostOf(file);
  const bounds = most ? boundsOf(most) : [];
  return { path, source, kind, sections, bounds, lines: job.linesOf(file), markers: job.markers };
}

/** All of a file, or the lines that were asked for. Undefined if it has none of them. */
export function askedExcerpt(file: TextItem, lines: Lines, markers: Markers): Excerpt | undefined {
  if (!file.lines) return wholeExcerpt(lines);
  const kept = file.lines
    .filter(([first]) => first <= lines.count)
    .map(([first, last]): LineRange => [first, Math.min(last, lines.count)]);
  return kept.length > 0 ? excerptOf(lines, kept, markers) : undefined;
}
