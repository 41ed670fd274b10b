import { tokensOf } from '../cut/lines';
import type { TextItem } from '../input/item';
import { sum } from '../numbers';
import type { RankOptions } from './passage';
import { importedTopics, mentionsOf, pathFacts } from './paths';
import { bm25, spanScorer, type Search } from './search';
import { scaleToBest, weigh, type Weighed } from './signals';
import { FILE_WEIGHTS, type FileSignal } from './weights';

export interface RankedFile extends Weighed<FileSignal> {
  readonly file: TextItem;
}

const SHORTLIST = 200;
const WINDOW_LINES = 30;

/** The files that have any of the task's terms, or that it names, best first. */
export async function rankFiles(
  files: readonly TextItem[],
  search: Search,
  options: RankOptions,
): Promise<RankedFile[]> {
  const { query, worth, hitsOf } = search;
  const meanTokens = sum(files.map(({ source }) => tokensOf(source, options.counter))) / files.length;
  const subjectWorth = worth.map((value, term) => (query.terms[term]?.inSubject ? value : 0));
  const nameWorth = worth.map((value, term) => (query.terms[term]?.kind === 'name' ? value : 0));
  const pathHolders = new Map<string, number>();
  const importers = new Map<string, number>();
  const byExtension = new Map<string, number>();
  for (const file of files) {
    const { nameStems, folderStems, role, extension } = pathFacts(file);
    for (const stem of [...nameStems, ...folderStems])
      if (query.words.has(stem)) pathHolders.set(stem, (pathHolders.get(stem) ?? 0) + 1);
    for (const topic of importedTopics(file.source)) importers.set(topic, (importers.get(topic) ?? 0) + 1);
    if (role === 'source')
      byExtension.set(extension, (byExtension.get(extension) ?? 0) + tokensOf(file.source, options.counter));
  }
  const pathWorth = (stem: string): number => {
    const weight = query.terms[query.words.get(stem) ?? -1]?.weight ?? 0;
    return weight && weight * Math.log(1 + files.length / (pathHolders.get(stem) ?? 1));
  };

  const ranked = files.flatMap((file): RankedFile | [] => {
    const { counts, defined } = hitsOf(file);
    const { role, nameStems, folderStems, topic, extension } = pathFacts(file);
    const fileName = sum(nameStems.map(pathWorth));
    const folder = sum(folderStems.map(pathWorth));
    const mentioned = Number(mentionsOf(file.path, query).length > 0);
    if (counts.size + fileName + folder + mentioned === 0) return [];
    const tokens = tokensOf(file.source, options.counter);
    const halfAt = 1.2 * (0.4 + (0.6 * tokens) / meanTokens);
    const inScope = (stems: readonly string[]): number =>
      query.scope.filter((stem) => stems.includes(stem)).length / (query.scope.length || 1);
    const signals = {
      text: bm25(counts, worth, halfAt),
      textRoot: Math.sqrt(bm25(counts, worth, halfAt)),
      often: bm25(counts, worth, halfAt * 6),
      subject: bm25(counts, subjectWorth, halfAt),
      names: bm25(counts, nameWorth, halfAt),
      defines: sum([...defined].map((term) => worth[term] ?? 0)),
      fileName,
      wholeName: nameStems.filter((stem) => query.words.has(stem)).length / (nameStems.length || 1),
      folder,
      scopeName: inScope(nameStems),
      scopePath: inScope([...nameStems, ...folderStems]),
      mentioned,
      size: Math.log(tokens + 50),
      test: Number(role === 'test'),
      prose: Number(role === 'prose' || role === 'guide'),
      other: Number(role === 'other'),
      language: Math.sqrt(byExtension.get(extension) ?? 0),
      imported: Math.log(1 + (importers.get(topic) ?? 0)),
      imports: Math.log(1 + importedTopics(file.source).length),
      window: 0,
      twin: 0,
      importedByBest: 0,
      sameFolder: 0,
    };
    return { file, signals, score: 0 };
  });
  scaleToBest(ranked, [
    'text',
    'textRoot',
    'often',
    'subject',
    'names',
    'defines',
    'fileName',
    'folder',
    'language',
  ]);
  weigh(ranked, FILE_WEIGHTS);

  const twins = new Map<string, number>();
  const byBest = new Map<string, number>();
  const folders = new Map<string, number>();
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);
  for (const { file, signals } of ranked) {
    const { role, topic } = pathFacts(file);
    if (role !== 'source') twins.set(topic, Math.max(twins.get(topic) ?? 0, signals.text));
    if (signals.text > 0.6)
      for (const one of importedTopics(file.source))
        byBest.set(one, Math.max(byBest.get(one) ?? 0, signals.text ** 3));
    folders.set(folderOf(file.path), Math.max(folders.get(folderOf(file.path)) ?? 0, signals.text));
  }
  const shortlist = ranked.slice(0, Math.max(SHORTLIST, options.wantedTokens / 500));
  for (const { file, signals } of shortlist) {
    await options.pause();
    const hits = hitsOf(file);
    const score = spanScorer(hits, worth);
    for (let start = 0; start <= (hits.lines.at(-1) ?? -1); start += WINDOW_LINES / 2) {
      signals.window = Math.max(signals.window, score(start, start + WINDOW_LINES, 1));
    }
    const { role, topic } = pathFacts(file);
    if (role === 'source') signals.twin = twins.get(topic) ?? 0;
    signals.importedByBest = byBest.get(topic) ?? 0;
    signals.sameFolder = folders.get(folderOf(file.path)) ?? 0;
  }
  scaleToBest(shortlist, ['window', 'twin']);
  weigh(shortlist, FILE_WEIGHTS);
  return shortlist;
}
