import * as esbuild from 'esbuild';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { CLI_BUNDLE } from '../../src/cli/codeCache';
import { GRAMMARS } from '../../src/engine/languages/languages';
import { ROOT } from '../paths';
import { writeBytecode } from './bytecode';
import { LAZY_PACKAGES, lazyPackages } from './lazyPackages';
import { licenseTexts } from './licenses';
import { importVscodeOnce, reportProgress, writeOutputs } from './plugins';
import { replaceFile } from './replaceFile';
import { updateVocabularies, VOCABULARY_PACKAGES } from './vocabularyCache';

const DIST = path.join(ROOT, 'dist');

const NODE: esbuild.BuildOptions = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // jsonc-parser's default entry is UMD, which hides its imports from a bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  // `import()` becomes `require`, so that one CommonJS bundle can load another.
  supported: { 'dynamic-import': false },
  // Identifiers are not minified, so that a stack trace in the log can be read.
  minifyWhitespace: true,
  minifySyntax: true,
};
const BROWSER: esbuild.BuildOptions = { platform: 'browser', format: 'iife', target: 'es2023' };

/** These are also the entry points from which `check:unused` looks for dead code. */
export const BUNDLES: readonly esbuild.BuildOptions[] = [
  { ...NODE, entryPoints: { extension: 'src/extension.ts' }, plugins: [importVscodeOnce] },
  { ...NODE, entryPoints: { worker: 'src/node/packer/worker/main.ts' } },
  { ...NODE, entryPoints: { counting: 'src/node/documents/countingThread.ts' } },
  { ...NODE, entryPoints: { stat: 'src/node/platform/statThread.ts' } },
  { ...NODE, entryPoints: { extract: 'src/node/documents/extract/thread.ts' } },
  { ...NODE, entryPoints: { cli: 'src/cli/launch.ts' }, banner: { js: '#!/usr/bin/env node' } },
  { ...NODE, entryPoints: { commands: 'src/cli/main.ts' } },
  { ...NODE, entryPoints: { index: 'src/index.ts' } },
  { ...NODE, entryPoints: LAZY_PACKAGES, minify: true },
  { ...NODE, entryPoints: { mcp: 'src/cli/commands/mcpServer.ts' }, minify: true },
  { ...NODE, entryPoints: { providers: 'src/providers/main.ts' }, minify: true },
  { ...BROWSER, entryPoints: { 'webview/budget': 'src/webview/budget/main.ts' } },
  { ...BROWSER, entryPoints: { 'webview/chat': 'src/webview/chat/main.ts' }, minify: true },
];

const SYNTAX_FILES = [
  'tree-sitter.js',
  'tree-sitter.wasm',
  ...GRAMMARS.map(({ name }) => `tree-sitter-${name}.wasm`),
];

/** Files copied as they are: the place in the output, and the source. */
const ASSETS = {
  'chardetng.wasm': 'node_modules/chardetng-wasm/dist/chardetng_wasm_bg.wasm',
  'webview/codicon.css': 'node_modules/@vscode/codicons/dist/codicon.css',
  'webview/codicon.ttf': 'node_modules/@vscode/codicons/dist/codicon.ttf',
  ...Object.fromEntries(
    SYNTAX_FILES.map((file) => [`syntax/${file}`, `node_modules/@vscode/tree-sitter-wasm/wasm/${file}`]),
  ),
};

/** Builds into `outdir` without emptying it first, since an open editor may be running from it. */
export async function build(outdir = DIST): Promise<void> {
  await writeAssets(outdir);
  const builds = BUNDLES.map((bundle) => esbuild.build(bundleOptions(bundle, outdir)));
  // The other bundles finish before a broken one's error is thrown.
  await Promise.allSettled(builds);
  const results = await Promise.all(builds);
  await writeBytecode(path.join(outdir, CLI_BUNDLE));
  const bundled = results.flatMap((result) => Object.keys(result.metafile?.inputs ?? {}));
  const shipped = [...bundled, ...Object.values(ASSETS), ...VOCABULARY_PACKAGES];
  await replaceFile(path.join(outdir, 'licenses.txt'), await licenseTexts(shipped));
}

/** Rebuilds on every change. */
export async function watch(): Promise<void> {
  await writeAssets(DIST);
  const progress = reportProgress();
  const contexts = await Promise.all(
    BUNDLES.map((bundle) => esbuild.context(bundleOptions(bundle, DIST, [progress]))),
  );
  await Promise.all(contexts.map((context) => context.watch()));
}

function bundleOptions(
  bundle: esbuild.BuildOptions,
  outdir: string,
  plugins: esbuild.Plugin[] = [],
): esbuild.BuildOptions {
  return {
    ...bundle,
    absWorkingDir: ROOT,
    outdir,
    bundle: true,
    sourcemap: true,
    metafile: true,
    write: false,
    logLevel: 'silent',
    plugins: [...(bundle.plugins ?? []), writeOutputs, lazyPackages, ...plugins],
  };
}

async function writeAssets(outdir: string): Promise<void> {
  for (const [target, source] of Object.entries(ASSETS)) {
    await replaceFile(path.join(outdir, target), await readFile(path.join(ROOT, source)));
  }
  await replaceFile(path.join(outdir, 'index.d.ts'), await declarations());
  await updateVocabularies(path.join(outdir, 'vocab'));
}

/** The library's types, and one export for each member of `ContextFit`, with its comment. */
async function declarations(): Promise<string> {
  const types = await readFile(path.join(ROOT, 'src/node/library/api.ts'), 'utf8');
  const members = types.matchAll(/^ {2}(\/\*\*.*\*\/)\n {2}readonly (\w+): \(.*=>/gm);
  const exports = Array.from(
    members,
    ([, comment, name]) => `${comment}\nexport declare const ${name}: ContextFit['${name}'];\n`,
  );
  return [types.replace(/^\/\/.*\n+/, ''), ...exports].join('\n');
}
