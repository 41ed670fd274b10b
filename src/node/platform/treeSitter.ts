import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';

const runtimes = new Map<string, Promise<typeof TreeSitter>>();
const languages = new Map<string, Promise<TreeSitter.Language>>();
let lastLoad: Promise<unknown> = Promise.resolve();

/** A new parser, which the caller must delete. */
export async function loadParser(folder: string, grammar: string): Promise<TreeSitter.Parser> {
  const { Language, Parser } = await cached(runtimes, path.resolve(folder, 'tree-sitter.js'), startRuntime);
  const language = await cached(languages, path.resolve(folder, `tree-sitter-${grammar}.wasm`), (file) => {
    // Grammars are linked into one shared table, so they load one at a time.
    const load = lastLoad.then(async () => Language.load(await readFile(file)));
    lastLoad = load.catch(() => undefined);
    return load;
  });
  return new Parser().setLanguage(language);
}

/** The runtime is not bundled: it finds its WebAssembly beside itself, and costs nothing until it is used. */
async function startRuntime(file: string): Promise<typeof TreeSitter> {
  const runtime = createRequire(file)(file) as typeof TreeSitter;
  await runtime.Parser.init();
  return runtime;
}

function cached<T>(cache: Map<string, T>, file: string, load: (file: string) => T): T {
  const value = cache.get(file) ?? load(file);
  cache.set(file, value);
  return value;
}
