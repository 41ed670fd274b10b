import * as esbuild from 'esbuild';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { GRAMMARS } from '../../src/engine/languages/grammars';
import { ROOT } from '../paths';
import { LAZY_PACKAGES, lazyPackages } from './lazyPackages';
import { licenseTexts } from './licenses';
import { replaceFile } from './replaceFile';
import { updateVocabularies, VOCABULARY_PACKAGES } from './vocabularyCache';
import { vscodeOnce } from './vscodeOnce';

const DIST = path.join(ROOT, 'dist');

const NODE: esbuild.BuildOptions = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // Its default entry hides its own imports from a bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  supported: { 'dynamic-import': false },
  // Names stay, so that a stack trace in the log can be read.
  minifyWhitespace: true,
  minifySyntax: true,
};
const BROWSER: esbuild.BuildOptions = { platform: 'browser', format: 'iife', target: 'es2023' };

export const BUNDLES: readonly esbuild.BuildOptions[] = [
  { ...NODE, entryPoints: { extension: 'src/extension.ts' }, plugins: [vscodeOnce] },
  { ...NODE, entryPoints: { worker: 'src/node/packer/worker/main.ts' } },
  { ...NODE, entryPoints: { counting: 'src/node/documents/countingThread.ts' } },
  { ...NODE, entryPoints: { cli: 'src/cli/main.ts' }, banner: { js: '#!/usr/bin/env node' } },
  { ...NODE, entryPoints: LAZY_PACKAGES, minify: true },
  { ...NODE, entryPoints: { mcp: 'src/cli/mcpServer.ts' }, minify: true },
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
  // One broken bundle must not stop the others half written.
  await Promise.allSettled(builds);
  const results = await Promise.all(builds);
  const bundled = results.flatMap((result) => Object.keys(result.metafile?.inputs ?? {}));
  const shipped = [...bundled, ...Object.values(ASSETS), ...VOCABULARY_PACKAGES];
  await replaceFile(path.join(outdir, 'licenses.txt'), await licenseTexts(shipped));
}

/** Rebuilds on every change. The problem matcher in .vscode/tasks.json reads the lines that this prints. */
export async function watch(): Promise<void> {
  await writeAssets(DIST);
  let running = 0;
  const announce: esbuild.Plugin = {
    name: 'announce',
    setup(bundler) {
      bundler.onStart(() => {
        if (running++ === 0) console.log('Build started');
      });
      bundler.onEnd(({ errors }) => {
        for (const { location, text } of errors) {
          const place = location ? `${location.file}:${location.line}:${location.column + 1}: ` : '';
          console.error(`${place}error: ${text}`);
        }
        if (--running === 0) console.log('Build finished');
      });
    },
  };
  const contexts = await Promise.all(
    BUNDLES.map((bundle) => esbuild.context(bundleOptions(bundle, DIST, [announce]))),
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

const writeOutputs: esbuild.Plugin = {
  name: 'write-outputs',
  setup(bundler) {
    bundler.onEnd(async ({ outputFiles = [], warnings }) => {
      for (const warning of await esbuild.formatMessages(warnings, { kind: 'warning' }))
        console.warn(warning);
      for (const file of outputFiles) {
        await replaceFile(file.path, file.contents, file.text.startsWith('#!') ? 0o755 : 0o644);
      }
    });
  },
};

async function writeAssets(outdir: string): Promise<void> {
  for (const [target, source] of Object.entries(ASSETS)) {
    await replaceFile(path.join(outdir, target), await readFile(path.join(ROOT, source)));
  }
  await updateVocabularies(path.join(outdir, 'vocab'));
}
