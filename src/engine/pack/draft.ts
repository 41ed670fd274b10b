import { tiersOf, type Tiers } from '../allocate/precedence';
import { renderExcerpt, type Excerpt } from '../cut/excerpt';
import { linesOf } from '../cut/lines';
import { markersFor, type Markers } from '../cut/markers';
import { textItemsOf, type Item, type TextItem } from '../input/item';
import { fileMap, type FileMap } from '../map/fileMap';
import { filesInOrder, folderTree, type Folder } from '../map/folderTree';
import type { Counter } from '../tokens/counter';
import { toCounterTokens } from '../tokens/estimate';
import { layoutFor, wrap, type Layout } from './layout';
import type { FitSettings } from './settings';
import { shrinkToFit } from './shrinkToFit';

/** What stays the same while different cuts are tried. Its numbers are in the counter's own tokens. */
export interface Job {
  readonly items: readonly Item[];
  /** In the order of the pack. */
  readonly files: readonly TextItem[];
  readonly tree: Folder;
  readonly tiers: Tiers;
  readonly settings: FitSettings;
  readonly limit: number;
  readonly counter: Counter;
  readonly layout: Layout;
  readonly markers: Markers;
}

export type Excerpts = ReadonlyMap<TextItem, Excerpt>;

/** A rendered pack, counted whole. */
export interface Draft {
  readonly map: FileMap;
  readonly excerpts: Excerpts;
  readonly text: string;
  readonly tokens: number;
}

export function jobFor(items: readonly Item[], settings: FitSettings, counter: Counter): Job {
  const tree = folderTree(textItemsOf(items));
  const files = filesInOrder(tree);
  const sources = files.map((file) => file.source);
  const prompts = [settings.task, settings.instructions].map((text = '') => ({ text }));
  return {
    items,
    files,
    tree,
    tiers: tiersOf(files),
    settings,
    limit: toCounterTokens(settings.budget, settings.tokenizer),
    counter,
    layout: layoutFor(settings.format, [...sources, ...prompts]),
    markers: markersFor(sources),
  };
}

/** The task comes first and last, because models attend least to the middle. */
export function draftOf(job: Job, map: FileMap, excerpts: Excerpts): Draft {
  const { layout, settings } = job;
  const instructions = settings.instructions?.trim()
    ? layout.part('instructions', settings.instructions)
    : '';
  const task = settings.task?.trim() ? layout.part('task', settings.task) : '';
  const blocks = job.files.flatMap((file) => {
    const excerpt = excerpts.get(file);
    return excerpt ? wrap(layout.file(file), keptText(job, file, excerpt)) : [];
  });
  const text = [instructions, task, layout.part('map', map.text), ...blocks, task].join('').slice(0, -1);
  return { map, excerpts, text, tokens: job.counter.count(text) };
}

export function keptText({ counter, markers }: Job, { source }: TextItem, excerpt: Excerpt): string {
  return excerpt.whole ? source.text : renderExcerpt(linesOf(source, counter), excerpt, markers);
}

/** The map of a pack with cuts: within `limit` tokens, wrapper included, and with a key if there is room. */
export function mapOfCutPack(job: Job, limit: number): FileMap {
  const { counter, layout, markers } = job;
  const marker = markers.lines('A', 'B').trim();
  const fullKey = `Cut to fit: ${marker} marks a cut, and files with no block below were left out.\n\n`;
  const key = counter.count(fullKey) * 2 <= limit ? fullKey : '';
  const withRoom = (room: number): FileMap & { tokens: number } => {
    const map = fileMap(job, room);
    const text = key + map.text;
    return { ...map, text, tokens: counter.count(layout.part('map', text)) };
  };
  return shrinkToFit(limit - counter.count(layout.part('map', key)), limit, withRoom) ?? withRoom(0);
}
