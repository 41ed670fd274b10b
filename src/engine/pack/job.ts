import { tiersOf, type Tiers } from '../allocate/precedence';
import type { Cuttable } from '../cut/keeper';
import { linesOf, type Lines } from '../cut/lines';
import { markersFor, type Markers } from '../cut/markers';
import { textItemsOf, type Item, type TextItem } from '../input/item';
import { filesInOrder, folderTree, type Folder } from '../map/folderTree';
import { memoize } from '../memoize';
import type { Ranker, RankOptions } from '../rank/passage';
import { rankPassages } from '../rank/rank';
import { scanSections } from '../sections/scan';
import type { Parser } from '../sections/section';
import type { Counter } from '../tokens/counter';
import { toCounterTokens } from '../tokens/estimate';
import { layoutFor, type Layout } from './layout';
import type { FitSettings } from './settings';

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
  readonly items: readonly Item[];
  /** In the order of the pack. */
  readonly files: readonly TextItem[];
  readonly tree: Folder;
  readonly tiers: Tiers;
  readonly settings: FitSettings;
  readonly limit: number;
  readonly ranker: Ranker;
  readonly layout: Layout;
  readonly markers: Markers;
  /** As they stand in the pack, so with their numbers where those are wanted. */
  readonly linesOf: (file: TextItem) => Lines;
  readonly wrapperTokens: (file: TextItem) => number;
  readonly isMapOnly: (file: TextItem) => boolean;
}

export function jobFor(items: readonly Item[], settings: FitSettings, tools: Tools): Job {
  const { counter } = tools;
  const tree = folderTree(textItemsOf(items));
  const files = filesInOrder(tree);
  const sources = files.map((file) => file.source);
  const prompts = [settings.task, settings.instructions].map((text = '') => ({ text }));
  const layout = layoutFor(settings.format, [...sources, ...prompts]);
  return {
    ...rankingTools(tools),
    items,
    files,
    tree,
    tiers: tiersOf(files),
    settings,
    limit: toCounterTokens(settings.budget, settings.tokenizer),
    layout,
    markers: markersFor(sources, counter),
    linesOf: ({ source }) => linesOf(source, counter, settings.lineNumbers),
    wrapperTokens: memoize((file: TextItem) => {
      const { open, close } = layout.file(file);
      return counter.count(open) + counter.count(close);
    }),
    isMapOnly: (file) => !file.pinned && (settings.mapOnly === true || file.mapOnly === true),
  };
}

export function rankingTools(tools: Tools): Pick<Job, 'counter' | 'ranker' | 'pause' | 'parsedSections'> {
  return {
    counter: tools.counter,
    ranker: tools.ranker ?? rankPassages,
    pause: tools.pause ?? (() => Promise.resolve()),
    parsedSections: async (file) => (await tools.parser?.(file)) ?? scanSections(file),
  };
}

/** Parsing is slow, so it is for files that keep bodies; an outline needs only the scan. */
export async function cuttable(job: Job, file: TextItem, keepsBodies: boolean): Promise<Cuttable> {
  const sections = keepsBodies ? await job.parsedSections(file) : scanSections(file);
  return { path: file.path, source: file.source, lines: job.linesOf(file), sections, markers: job.markers };
}
