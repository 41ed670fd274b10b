import path from 'node:path';
import { ROOT } from '../../scripts/paths';
import { parserFrom } from '../../src/node/documents/parser';

/** The real parser, over the installed grammars, so tests need no prior build. */
export const parser = parserFrom(path.join(ROOT, 'node_modules/@vscode/tree-sitter-wasm/wasm'));
