import { fileMap, type FileMap } from '../map/fileMap';
import type { MapInput } from '../map/unfold';
import type { Job } from './job';
import { shrinkToFit } from './shrinkToFit';

/** Below this, a file is likely to stay whole, and its symbols would be said twice. */
const SMALLEST_OUTLINED_FILE = 400;

/** The map within `limit` tokens, wrapper included, with a key to the pack if there is room. */
export async function packMap(job: Job, limit: number, anyCut: boolean): Promise<FileMap> {
  const { counter, layout } = job;
  const input: MapInput = {
    ...job,
    detailFor(file) {
      if (job.isMapOnly(file)) return 'outline';
      const lines = job.linesOf(file);
      return anyCut && !file.pinned && lines.tokens(0, lines.count) >= SMALLEST_OUTLINED_FILE
        ? 'main'
        : 'none';
    },
  };
  const fullKey = keyFor(job, anyCut);
  const key = counter.count(fullKey) * 2 <= limit ? fullKey : '';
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
