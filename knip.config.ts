// `npm run check:unused` runs knip twice: on everything, then with --production, which leaves the tests out
// and so finds what only they use. A pattern that ends in `!` holds in both runs.
import type { KnipConfig } from 'knip';
import { BUNDLES } from './scripts/build/build';

const bundleEntries = BUNDLES.flatMap(
  ({ entryPoints }) => Object.values(entryPoints ?? {}) as string[],
).filter((entry) => entry.startsWith('src/'));

export default ({ production = false }): KnipConfig => ({
  entry: [
    ...bundleEntries.map((entry) => `${entry}!`),
    'esbuild.mjs!',
    'scripts/{start,test,package,generate,refreshModels,checkLayers,testReport}.ts!',
    'test/**/*.test.ts',
    'test/editor/host/{index.ts,modelProvider/extension.cjs}',
    'test/bench/speed/probes/*.ts',
  ],
  project: ['src/**/*.ts!', 'scripts/**/*.ts!', 'test/**/*.ts'],
  // A file may export a type that its own signatures name, and a value that it uses itself and a test imports.
  ignoreExportsUsedInFile: production || { interface: true, type: true },
  // Loaded by a path or by a name that is computed.
  ignoreDependencies: ['@vscode/codicons', 'gpt-tokenizer', 'regenerate-unicode-properties'],
});
