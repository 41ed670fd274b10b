import type { TextItem } from '../input/item';
import { fileMap, type FileMap } from '../map/fileMap';
import type { MapInput } from '../map/unfold';
import type { Passage } from '../rank/passage';
import type { Job } from './job';
import { shrinkToFit } from './shrinkToFit';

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
  const needed = new Map<TextItem, Passage[]>();
  for (const passage of passages)
    needed.set(passage.file, [...(needed.get(passage.file) ?? []), passage].slice(0, MOST_NEEDED_PER_FILE));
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
  const fullKey = keyFor(job, anyCut);
  const key = counter.count(fullKey) * 2.5 <= limit ? fullKey : '';
  const withRoom = (room: number): FileMap & { tokens: number } => {
    const map = fileMap(input, room);
    const text = key + map.text;
    return { ...map, text, tokens: counter.count(layout.part('map', text)) };
  };
  return (await shrinkToFit(limit - counter.count(layout.part('map', key)), limit, withRoom)) ?? withRoom(0);
}

function keyFor({ files, markers, isMapOnly }: Job, anyCut: boolean): string {
  const marker = markers.lines('A', 'B').trim();
  if (anyCut) return `Cut to fit: ${marker} marks a cut, and files with no block below were left out.\n\n`;
  return files.some(isMapOnly)
    ? 'Files with no block below are only outlined, with the lines of each symbol.\n\n'
    : '';
}
