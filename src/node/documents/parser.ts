import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { Grammar } from '../../engine/languages/grammars';
import { memoize } from '../../engine/model/memoize';
import { type CacheSlot, Document, type Parser } from '../../engine/text/document';
import type { Section } from '../../engine/text/sections/section';
import { treeSections } from '../../engine/text/sections/tree';
import { fromStored, type StoredSection, toStored } from './cache/storedSections';
import { StoredSummary } from './cache/storedSummary';

const MAX_TEXT_LENGTH = 1_000_000;
/** Longer lines on average mean minified code or data. */
const MAX_MEAN_LINE_LENGTH = 200;
/** Recovery from errors can take quadratic time. Counting steps bounds it the same way on every machine. */
const CHARACTERS_PER_REPORT = 20;

const PARSED: CacheSlot<Promise<Section[] | undefined>> = { size: 1 };

/** Parses with the tree-sitter runtime and grammars in `folder`, each loaded when it is first needed. */
export function parserFrom(folder: string): Parser {
  return async (document) => {
    const { grammar } = document.language;
    // Whatever goes wrong, the line scan stands in.
    return (
      grammar &&
      document.cached(PARSED, folder, () => recallOrParse(document, grammar, folder).catch(() => undefined))
    );
  };
}

async function recallOrParse(
  document: Document,
  grammar: Grammar,
  folder: string,
): Promise<Section[] | undefined> {
  const { summary } = document;
  // Null for a text that does not parse.
  const known = summary.get('parsed') as StoredSection[] | null | undefined;
  if (known !== undefined) return known ? fromStored(known, document.text) : undefined;
  const sections = await parse(document, grammar, folder);
  if (summary instanceof StoredSummary && summary.isCached) {
    const stored = sections ? toStored(sections, document) : null;
    if (stored !== undefined) summary.set('parsed', stored);
  }
  return sections;
}

async function parse(document: Document, grammar: Grammar, folder: string): Promise<Section[] | undefined> {
  const { text } = document;
  if (text.length > MAX_TEXT_LENGTH || text.length > text.split('\n').length * MAX_MEAN_LINE_LENGTH)
    return undefined;
  const createParser = await loadRuntime(resolve(folder));
  const parser = await createParser(grammar.name);
  let reportsLeft = 100 + text.length / CHARACTERS_PER_REPORT;
  let tree;
  try {
    tree = parser.parse(text, null, { progressCallback: () => --reportsLeft < 0 });
    return tree ? treeSections(document, grammar, tree.rootNode) : undefined;
  } finally {
    tree?.delete();
    parser.delete();
  }
}

/** The runtime is not bundled: it finds its WebAssembly beside itself, and costs nothing until it is used. */
const loadRuntime = memoize(async (folder: string) => {
  const file = resolve(folder, 'tree-sitter.js');
  const { Language, Parser } = createRequire(file)(file) as typeof TreeSitter;
  await Parser.init();
  let lastLoad: Promise<unknown> = Promise.resolve();
  const loadLanguage = memoize((name: string) => {
    // Grammars are linked into one shared table, so they load one at a time.
    const load = lastLoad.then(async () =>
      Language.load(await readFile(`${folder}/tree-sitter-${name}.wasm`)),
    );
    lastLoad = load.catch(() => undefined);
    return load;
  });
  return async (grammar: string) => {
    const language = await loadLanguage(grammar);
    return new Parser().setLanguage(language);
  };
});
