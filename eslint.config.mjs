import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import { builtinModules } from 'node:module';
import tseslint from 'typescript-eslint';

const EDITOR = { regex: '^vscode$', message: "Only src/vscode and extension.ts may import 'vscode'." };
const NODE = { regex: `^(node:|(${builtinModules.join('|')})$)`, message: 'This folder runs without Node.' };

const SLEEP = 'Wait for the thing itself, as with `eventually`, or use fake timers.';

/** Imports point inward: `folder` may not import the `outer` folders, nor the `runtimes` given. */
function layer(folder, outer, runtimes) {
  const outward = { regex: `^(\\.\\./)+(${outer.join('|')})(/|$)`, message: 'Imports point inward.' };
  return {
    files: [`src/${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns: [outward, ...runtimes] }] },
  };
}

export default defineConfig(
  { ignores: ['dist', '.cache'] },
  js.configs.recommended,
  { files: ['**/*.{mjs,cjs,js}'], languageOptions: { globals: globals.node } },
  { files: ['test/**/*.ts', '*.mts'], extends: [tseslint.configs.recommended] },
  {
    files: ['test/**/*.test.ts', 'test/editor/**/support/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: 'CallExpression[callee.name="setTimeout"]', message: SLEEP },
        { selector: 'CallExpression[callee.property.name="waitForTimeout"]', message: SLEEP },
      ],
    },
  },
  {
    files: ['src/**/*.ts', 'scripts/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      eqeqeq: 'error',
    },
  },
  layer('engine', ['node', 'providers', 'vscode', 'webview', 'cli', 'extension'], [EDITOR, NODE]),
  layer('webview', ['node', 'providers', 'vscode', 'cli', 'extension'], [EDITOR, NODE]),
  layer('providers', ['node', 'vscode', 'webview', 'cli', 'extension'], [EDITOR]),
  layer('node', ['vscode', 'webview', 'cli', 'extension'], [EDITOR]),
  layer('cli', ['vscode', 'webview', 'extension'], [EDITOR]),
  layer('vscode', ['cli', 'extension'], []),
);
