import { fileMap, type FileMap } from '../map/fileMap';
import type { MapInput } from '../map/unfold';
import type { Passage } from '../rank/passage';
import { ONLY_OUTLINED } from '../render/layout';
import type { Item } from '../text/item';
import { shrinkToFit } from './draft';
import type { Job } from './fitContext';

/** Of the budget, when anything is cut. */
export const MAP_SHARE = 0.12;

const HOW_TO_ASK = 'If you need more, reply with a list of path:A-B, or of whole paths.';

/** Below this, a file is likely to stay whole, and its symbols would be said twice. */
const SMALLEST_OUTLINED_FILE = 400;

const MOST_NEEDED_PER_FILE = 5;

/** The map within `limit` tokens, wrapper included, with a key to the pack if there is room. */
export async function packMap(
  job: Job,
  limit: number,
  anyCut: boolean,
  passages: readonly Passage[] = [],
): Promise<FileMap> {
  const { counter, layout } = job;
  const needed = new Map<Item, Passage[]>();
  for (const passage of passages) {
    const known = needed.get(passage.file) ?? [];
    if (known.length < MOST_NEEDED_PER_FILE) needed.set(passage.file, [...known, passage]);
  }
  const input: MapInput = {
    ...job,
    needed,
    detailFor(file) {
      if (job.isMapOnly(file)) return 'outline';
      const lines = job.linesOf(file);
      return anyCut && !file.pinned && lines.tokens(0, lines.count) >= SMALLEST_OUTLINED_FILE
        ? 'main'
        : 'none';
    },
  };
  const key = keysFor(job, anyCut).find((text) => counter.count(text) * 2.5 <= limit) ?? '';
  const withRoom = (room: number): FileMap & { tokens: number } => {
    const map = fileMap(input, room);
    const text = key + map.text;
    return { ...map, text, tokens: counter.count(layout.part('map', text)) };
  };
  return (await shrinkToFit(limit - counter.count(layout.part('map', key)), limit, withRoom)) ?? withRoom(0);
}

/** The longest first. In a chat the model has tools to ask with. */
function keysFor(
  { files, markers, settings, isMapOnly, hasMapOnly, mostOf }: Job,
  anyCut: boolean,
): string[] {
  const marks = `${markers.lines('A', 'B').trim()} marks a cut, and files with no block below were left out.`;
  const isPartial = (file: Item): boolean => !isMapOnly(file) && !mostOf(file)?.whole;
  const key = anyCut ? `Cut to fit: ${marks}` : files.some(isPartial) ? marks : hasMapOnly && ONLY_OUTLINED;
  if (!key) return [];
  return [...(settings.omitTask ? [] : [`${key} ${HOW_TO_ASK}`]), key].map((text) => `${text}\n\n`);
}
