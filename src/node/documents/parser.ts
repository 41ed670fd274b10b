import type { Grammar } from '../../engine/languages/grammars';
import { type CacheSlot, Document, type Parser } from '../../engine/text/document';
import type { Section } from '../../engine/text/sections/section';
import { treeSections } from '../../engine/text/sections/tree';
import { loadParser } from '../platform/treeSitter';

const LARGEST_TEXT = 1_000_000;
/** Longer lines on average mean minified code or data. */
const LONGEST_MEAN_LINE = 200;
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
      document.cached(PARSED, folder, () => parse(document, grammar, folder).catch(() => undefined))
    );
  };
}

async function parse(document: Document, grammar: Grammar, folder: string): Promise<Section[] | undefined> {
  const { text } = document;
  if (text.length > LARGEST_TEXT || text.length > text.split('\n').length * LONGEST_MEAN_LINE)
    return undefined;
  const parser = await loadParser(folder, grammar.name);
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
