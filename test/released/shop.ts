import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { type Files, repositoryWith, runGit, writeFiles } from '../support/folders';
import { cli } from '../support/product';

/** A text whose lines are `NAME 1`, `NAME 2` and so on. */
export function numbered(name: string, lines: number): string {
  return Array.from({ length: lines }, (_, index) => `${name} ${index + 1}\n`).join('');
}

/** A repository with one commit since the branch `release/1`, one staged change and one unstaged. */
export function shopWith(files: Files = {}): string {
  const root = repositoryWith({ ...files, 'edited.txt': 'before\n' });
  runGit(root, 'add', '.');
  runGit(root, 'commit', '--message', 'Open the shop');
  runGit(root, 'branch', 'release/1');
  writeFiles(root, { 'committed.txt': 'committed\n', 'staged.txt': 'staged\n', 'edited.txt': 'after\n' });
  runGit(root, 'add', 'committed.txt');
  runGit(root, 'commit', '--message', 'Add the tax');
  runGit(root, 'add', 'staged.txt');
  return root;
}

/** The standard output of a run that must succeed. */
export function output(folder: string, args: string[], input?: string): string {
  const { code, out, err } = cli(folder, args, { input });
  expect(code, err).toBe(0);
  return out;
}

/** Runs `pack --report`, and gives the pack and the report. */
export function packed(folder: string, args: string[], input?: string) {
  const text = output(folder, ['pack', ...args, '--report', 'report.json'], input);
  return { text, report: JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8')) };
}

export function byPath(rows: readonly { path: string }[]) {
  return Object.fromEntries(rows.map((row) => [row.path, row]));
}
