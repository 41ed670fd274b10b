import { fileMap, type FileMap } from '../map/fileMap';
import { otherFilesMap } from '../map/otherFilesMap';
import { type MapEntry, sourceMap } from '../map/sourceMap';
import type { MapInput } from '../map/unfold';
import type { Passage } from '../rank/passage';
import { MAP_ONLY_LEGEND } from '../render/layout';
import type { Item } from '../text/item';
import { shrinkToFit } from './draft';
import type { FitContext } from './fitContext';

/** Of the budget, when anything is cut. */
export const MAP_SHARE = 0.12;

/** Of the budget: the most for the files that are not selected. They never take over half of the map's room. */
const OTHER_FILES_SHARE = 0.05;

const HOW_TO_ASK = 'If you need more, reply with a list of path:A-B, or of whole paths.';

const ON_EDITS = 'Never return markers.';

const ON_REDACTIONS = '[REDACTED: kind] hides a secret: leave it as it is.';

const ON_NAMES = "After a file's name are its main definitions that its block does not show.";

/** Below this, a file is likely to stay whole, and its symbols would be said twice. */
const MIN_OUTLINED_FILE_TOKENS = 400;

const MAX_PASSAGES_PER_FILE = 5;

/** The map within `limit` tokens, wrapper included, with a key to the pack if there is room. */
export async function packMap(
  context: FitContext,
  limit: number,
  anyCut: boolean,
  passages: readonly Passage[] = [],
  overviewEntries?: readonly MapEntry[],
): Promise<FileMap> {
  const { counter, layout } = context;
  const relevantSpans = new Map<Item, Passage[]>();
  for (const passage of passages) {
    const known = relevantSpans.get(passage.file) ?? [];
    if (known.length < MAX_PASSAGES_PER_FILE) relevantSpans.set(passage.file, [...known, passage]);
  }
  const input: MapInput = {
    ...context,
    relevantSpans,
    detailFor(file) {
      if (context.isMapOnly(file)) return 'outline';
      const lines = context.linesOf(file);
      return anyCut && !file.pinned && lines.tokens(0, lines.count) >= MIN_OUTLINED_FILE_TOKENS
        ? 'main'
        : 'none';
    },
  };
  const legends = legendsFor(context, anyCut).map((text) =>
    overviewEntries ? `${text.trimEnd()} ${ON_NAMES}\n\n` : text,
  );
  const legend = legends.find((text) => counter.count(text) * 2.5 <= limit) ?? '';
  const others = await otherFilesWithin(context, Math.min(context.limit * OTHER_FILES_SHARE, limit / 2));
  const mapWithin = (available: number): FileMap & { tokens: number } => {
    const map = overviewEntries ? sourceMap(input, overviewEntries, available) : fileMap(input, available);
    const text = legend + map.text + others;
    return { ...map, text, tokens: counter.count(layout.part('map', text)) };
  };
  return (
    (await shrinkToFit(limit - counter.count(layout.part('map', legend + others)), limit, mapWithin)) ??
    mapWithin(0)
  );
}

async function otherFilesWithin(
  { settings, otherFiles, tree, counter }: FitContext,
  limit: number,
): Promise<string> {
  const others = settings.workspaceMap && limit > 0 ? await otherFiles?.() : undefined;
  if (!others) return '';
  const map = await shrinkToFit(Math.floor(limit), limit, (available) => {
    const text = otherFilesMap(others, tree, counter, available);
    return { text, tokens: counter.count(text) };
  });
  return map?.text ?? '';
}

/** The longest first. In a chat the model has tools to ask with. */
function legendsFor(
  { files, markers, settings, isMapOnly, hasMapOnly, maxExcerpt }: FitContext,
  anyCut: boolean,
): string[] {
  const marks = `${markers.lines('A', 'B').trim()} marks a cut, and files with no block below were left out.`;
  const isPartial = (file: Item): boolean => !isMapOnly(file) && !maxExcerpt(file)?.whole;
  const legend = anyCut
    ? `Cut to fit: ${marks}`
    : files.some(isPartial)
      ? marks
      : hasMapOnly && MAP_ONLY_LEGEND;
  const hasRedactions = files.some(
    (file) => !isMapOnly(file) && file.document.notes.secrets?.some(({ allowed }) => !allowed),
  );
  const forEdits = [legend && legend !== MAP_ONLY_LEGEND && ON_EDITS, hasRedactions && ON_REDACTIONS];
  return [[legend, legend && !settings.omitTask && HOW_TO_ASK, ...forEdits], [legend, ...forEdits], [legend]]
    .map((sentences) => sentences.filter(Boolean).join(' '))
    .flatMap((text) => (text === '' ? [] : `${text}\n\n`));
}
