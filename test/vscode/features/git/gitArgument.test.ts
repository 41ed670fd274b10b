import { expect, it } from 'vitest';
import { parseGitArgument } from '../../../../src/vscode/features/git/gitArgument';

it.each([
  [undefined, {}],
  ['main', { scope: { of: 'since', ref: 'main' } }],
  [5, { commits: 5 }],
  [
    { of: 'staged', folder: 'api' },
    { scope: { of: 'staged' }, folder: 'api' },
  ],
  [{ of: 'since', ref: ' v1 ' }, { scope: { of: 'since', ref: 'v1' } }],
])('reads %j', (given, expected) => {
  expect(parseGitArgument(given)).toEqual(expected);
});

it.each([
  [true, 'The argument must be an object, not true.'],
  [{ of: 'all' }, '"of" must be working, staged or since, not "all".'],
  [{ of: 'since' }, '"ref" must be a branch, tag or commit'],
  [{ folder: 1 }, '"folder" must be'],
  [0.5, '"commits" must be a whole number above 0, not 0.5.'],
])('refuses %j', (given, message) => {
  expect(() => parseGitArgument(given)).toThrow(message);
});
