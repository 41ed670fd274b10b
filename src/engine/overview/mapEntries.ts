import type { MapEntry } from '../map/sourceMap';
import { sum } from '../model/numbers';
import type { Item } from '../text/item';
import { type CodeRanking, nameWeight } from './centrality';
import type { DefinitionSummary } from '../text/definitions';

/** No name takes fewer tokens. */
const MIN_NAME_TOKENS = 2;
const MEAN_NAME_TOKENS = 3;
const MEAN_FILE_TOKENS = 6;
/** A file's name says as much as that of a function of some length. */
const FILE_WEIGHT = 25;

/** The files and definitions to name in a map of `limit` tokens, best first. */
export function mapEntries(
  ranking: CodeRanking,
  isShown: (file: Item, definition: DefinitionSummary) => boolean,
  limit: number,
): MapEntry[] {
  const weights: number[] = [];
  for (const central of ranking.files) {
    weights.push(FILE_WEIGHT * Math.sqrt(central.centrality));
    for (const definition of central.definitions) weights.push(nameWeight(ranking, central, definition));
  }
  // Sorting numbers is cheap, and spares making and sorting entries that cannot fit.
  const least =
    Float64Array.from(weights)
      .sort()
      .at(-Math.ceil(limit / MIN_NAME_TOKENS)) ?? 0;
  const entries: (MapEntry & { weight: number })[] = [];
  let at = 0;
  for (const { file, definitions } of ranking.files) {
    for (const definition of [undefined, ...definitions]) {
      const weight = weights[at++] ?? 0;
      if (weight < least || (definition && isShown(file, definition))) continue;
      const symbol = definition && { name: definition.name, line: definition.section.start };
      entries.push({ file, symbol, weight });
    }
  }
  return entries.sort((a, b) => b.weight - a.weight);
}

/** A rough count. */
export function tokensToNameAll({ files }: CodeRanking): number {
  return sum(files.map(({ definitions }) => MEAN_FILE_TOKENS + definitions.length * MEAN_NAME_TOKENS));
}
