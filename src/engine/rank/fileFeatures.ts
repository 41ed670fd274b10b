import type { FileRole } from '../languages/roles';
import { memoize } from '../model/memoize';
import { maxOf } from '../model/numbers';
import type { Item } from '../text/item';
import type { CorpusStats, PathStems } from './corpusStats';
import type { TermCounts } from './hits';
import { type Frame, type Mention, mentionsOf } from './mentions';
import { absolute, relative, type Signal, type Signals } from './model';
import type { PathTerms } from './paths';
import { bm25, byPart, type Part, type WeightedQuery } from './termIndex';

/** How one file matches a task. */
export interface FileFeatures {
  readonly file: Item;
  readonly path: PathTerms;
  readonly tokens: number;
  /** By BM25. */
  readonly text: Readonly<Record<Part, number>>;
  /** With more credit for repeats, and with none. */
  readonly repeats: number;
  readonly titleRepeats: number;
  readonly coverage: number;
  /** The worth of the task's terms that it defines, shared with the other files that do. */
  readonly defines: number;
  readonly definesTitle: number;
  readonly definesBest: number;
  /** The worth of the task's words in its own name, and in its folders'. */
  readonly inName: number;
  readonly inFolders: number;
  /** The share of its name that the task's words are, by their weight in the task. */
  readonly shareOfName: number;
  /** The weight in the task of its very name. */
  readonly named: number;
  /** The share of the task's scope that its path has. */
  readonly inScope: number;
  /** The task has it, or its folder, as part of a qualified name. */
  readonly isModule: boolean;
  readonly isInPackage: boolean;
  readonly mentions: readonly Mention[];
  readonly frames: readonly Frame[];
  /** The task asks for this file, or for its kind. */
  readonly isAskedFor: boolean;
  /** From 0 to 1: how far it is in a main language of the source. */
  readonly inMainLanguage: number;
}

const NO_STEMS: readonly string[] = [];
const NO_FRAMES: readonly Frame[] = [];

/** By BM25, of all the task's terms. */
export function textScore(
  tokens: number,
  terms: TermCounts,
  search: WeightedQuery,
  corpus: CorpusStats,
): number {
  return bm25(terms, search.weights.all, saturationOf(tokens, corpus));
}

function saturationOf(tokens: number, { meanTokens }: CorpusStats): number {
  return 1.2 * (0.4 + (0.6 * tokens) / meanTokens);
}

export function fileFeatures(
  file: Item,
  path: PathTerms,
  tokens: number,
  stems: PathStems,
  terms: TermCounts,
  search: WeightedQuery,
  corpus: CorpusStats,
): FileFeatures {
  const { query, weights, taskWeights, definers } = search;
  // Most paths have none of the task's words.
  const nameStems = stems ? path.nameStems : NO_STEMS;
  const folderStems = stems ? path.folder.stems : NO_STEMS;
  const inTask = (stem: string): number => taskWeights[query.words.get(stem) ?? -1] ?? 0;
  const worthOf = (stems: readonly string[]): number =>
    stems.reduce(
      (total, stem) => total + (query.words.has(stem) ? inTask(stem) * (corpus.pathRarity[stem] ?? 0) : 0),
      0,
    );
  const mentions = mentionsOf(file.path, query.mentions);
  const saturation = saturationOf(tokens, corpus);
  const scoped = query.scope.filter(
    (stem) => path.nameStems.includes(stem) || path.folder.stems.includes(stem),
  );
  let defines = 0;
  let definesTitle = 0;
  let definesBest = 0;
  for (const term of terms.defined) {
    const worth =
      ((taskWeights[term] ?? 0) * (query.terms[term]?.kind === 'name' ? 1 : 0.5)) /
      Math.sqrt(definers[term] ?? 1);
    defines += worth;
    if (weights.title[term]) definesTitle += worth;
    definesBest = Math.max(definesBest, worth);
  }
  // A trace runs through a test, or a report shows one, without asking for the whole file.
  const isNamedAlone = mentions.some(
    ({ pattern }) => pattern !== undefined || query.subject.toLowerCase().includes(path.nameStems[0] ?? ''),
  );
  const isAskedFor = file.role !== 'source' && (isNamedAlone || corpus.demand[file.role] === 1);
  const isQualified = (outer: string, inner: string): boolean =>
    query.qualifiedNames.size > 0 && query.qualifiedNames.has(`${outer}.${inner}`);
  return {
    file,
    path,
    tokens,
    text: byPart((part) => bm25(terms, weights[part], saturation)),
    repeats: bm25(terms, weights.all, saturation * 6),
    titleRepeats: bm25(terms, weights.title, saturation * 6),
    coverage: bm25(terms, weights.all, 0),
    defines,
    definesTitle,
    definesBest,
    inName: worthOf(nameStems),
    inFolders: worthOf(folderStems),
    shareOfName:
      nameStems.reduce((total, stem) => total + Math.min(1, inTask(stem)), 0) / (nameStems.length || 1),
    named: taskWeights[query.names.get(path.name) ?? -1] ?? 0,
    inScope: scoped.length / (query.scope.length || 1),
    isModule: isQualified(path.isFolderEntry ? path.folder.parent : path.folder.name, path.name),
    isInPackage: isQualified(path.folder.parent, path.folder.name),
    mentions,
    frames:
      mentions.length > 0
        ? query.frames.filter(({ text }) => text.includes(file.path.slice(file.path.lastIndexOf('/') + 1)))
        : NO_FRAMES,
    isAskedFor,
    inMainLanguage: mentions.length > 0 || isAskedFor ? 1 : (corpus.inMainLanguage[path.extension] ?? 0),
  };
}

/** The signals of a file, given the paths of the tests that match best. */
export function fileSignals(bestTests: readonly PathTerms[]): Signals<FileFeatures> {
  const testedStems = stemsOfTests(bestTests);
  const isHeader = memoize((extension: string) => /^\.(?:h\w*|pyi)$/.test(extension));
  const tested = (stems: readonly string[]): number =>
    stems.reduce((total, stem) => total + (testedStems.get(stem) ?? 0), 0) / (stems.length || 1);
  const isUnasked = (...roles: FileRole[]): Signal<FileFeatures> =>
    absolute<FileFeatures>(({ file, isAskedFor }) => roles.includes(file.role) && !isAskedFor);
  return {
    fileText: relative(({ text }) => Math.sqrt(text.all)),
    fileTitle: relative(({ text }) => text.title),
    fileProse: relative(({ text }) => text.prose),
    fileCode: relative(({ text }) => text.code),
    fileTrace: relative(({ text }) => text.trace),
    fileNames: relative(({ text }) => text.names),
    filePairs: relative(({ text }) => text.pairs),
    fileRepeats: relative(({ repeats }) => repeats),
    fileTitleRepeats: relative(({ titleRepeats }) => titleRepeats),
    fileCoverage: relative(({ coverage }) => coverage),
    defines: relative(({ defines }) => Math.sqrt(defines)),
    definesTitle: absolute(({ definesTitle }) => Math.sqrt(definesTitle)),
    definesBest: absolute(({ definesBest }) => definesBest),
    inFileName: relative(({ inName }) => inName),
    inFolders: relative(({ inFolders }) => inFolders),
    shareOfFileName: absolute(({ shareOfName }) => shareOfName),
    fileNamed: absolute(({ named }) => named),
    inScope: absolute(({ inScope }) => inScope),
    isModule: absolute(({ isModule }) => isModule),
    isInPackage: absolute(({ isInPackage }) => isInPackage),
    mentioned: absolute(({ mentions }) => mentions.length > 0),
    mentionedWithFolder: absolute(({ mentions }) => mentions.some(({ path }) => path.includes('/'))),
    fileFrame: relative(({ frames }) => frames.length && maxOf(frames.map(({ weight }) => weight))),
    namedLikeBestTests: absolute(({ file, path }) => (file.role === 'source' ? tested(path.nameStems) : 0)),
    placedLikeBestTests: absolute(({ file, path }) =>
      file.role === 'source' ? testedStems.get(path.folder.stems.at(-1) ?? '') : 0,
    ),
    fileSize: absolute(({ tokens }) => Math.log(tokens + 50)),
    hugeFile: absolute(({ tokens }) => Math.max(0, Math.log(tokens / 30_000))),
    isFolderEntry: absolute(({ path }) => path.isFolderEntry),
    unaskedTest: isUnasked('test'),
    unaskedProse: isUnasked('prose', 'guide'),
    unaskedOther: isUnasked('other'),
    auxiliaryCode: absolute(({ file }) => file.role === 'other' && file.document.language.role === 'source'),
    isHeader: absolute(({ path }) => isHeader(path.extension)),
    askedTest: absolute(({ file, isAskedFor }) => file.role === 'test' && isAskedFor),
    language: absolute(({ inMainLanguage }) => inMainLanguage),
  };
}

/** A test is named after what it tests. Each stem has the weight of the best test with it in its name or folder. */
function stemsOfTests(best: readonly PathTerms[]): Map<string, number> {
  const stems = new Map<string, number>();
  for (const [place, path] of best.entries()) {
    for (const stem of [...path.nameStems, ...path.folder.stems.slice(-1)])
      if (!stems.has(stem)) stems.set(stem, 1 / (1 + place / 2));
  }
  return stems;
}
