import type * as esbuild from 'esbuild';

/**
 * Large packages that most runs never need, by the name of their own bundle. Inside another bundle they would
 * be parsed at every start.
 */
export const LAZY_PACKAGES: Readonly<Record<string, string>> = {
  excel: 'read-excel-file/universal',
  iconv: 'iconv-lite',
  pdf: 'unpdf/pdfjs',
  secretlint: '@secretlint/secretlint-rule-preset-recommend',
  word: 'mammoth',
};

/** Turns an import of such a package into one of its bundle. */
export const lazyPackages: esbuild.Plugin = {
  name: 'lazy-packages',
  setup(bundler) {
    for (const [bundle, name] of Object.entries(LAZY_PACKAGES)) {
      bundler.onResolve({ filter: new RegExp(`^${name}$`) }, ({ kind }) =>
        kind === 'entry-point' ? undefined : { path: `./${bundle}.js`, external: true },
      );
    }
    // decode.ts asks `require.resolve` for this file, which the build copies beside the bundles.
    bundler.onResolve({ filter: /^chardetng-wasm\// }, () => ({ path: './chardetng.wasm', external: true }));
  },
};
