import { formatMessages, type Plugin } from 'esbuild';
import { replaceFile } from './replaceFile';

/** Writes a bundle in place of esbuild, which would leave half a file for a running editor to read. */
export const writeOutputs: Plugin = {
  name: 'write-outputs',
  setup(bundler) {
    bundler.onEnd(async ({ outputFiles = [], warnings }) => {
      for (const warning of await formatMessages(warnings, { kind: 'warning' })) console.warn(warning);
      for (const file of outputFiles) {
        await replaceFile(file.path, file.contents, file.text.startsWith('#!') ? 0o755 : 0o644);
      }
    });
  },
};

/**
 * Leaves `vscode` out of the bundle, and imports it once for all files. As a plain external, each importer
 * would copy its names, which slows activation.
 */
export const importVscodeOnce: Plugin = {
  name: 'import-vscode-once',
  setup(bundler) {
    bundler.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'once' ? { path, external: true } : { path, namespace: 'once' },
    );
    bundler.onLoad({ filter: /./, namespace: 'once' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

/** Prints the lines that the problem matcher in .vscode/tasks.json reads. All bundles share one instance. */
export function reportProgress(): Plugin {
  let running = 0;
  return {
    name: 'report-progress',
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
}
