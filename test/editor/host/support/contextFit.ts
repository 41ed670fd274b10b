import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { UnderTest } from '../../../../src/extension';
import { type Files, removeFolder, writeFiles } from '../../../support/files';
import { declaredSettings } from '../../../support/manifest';

export const root = vscode.workspace.workspaceFolders![0].uri;
export const extension = vscode.extensions.getExtension<UnderTest>('context-fit.context-fit')!;

let folder = root;
let folders = 0;

/** Gives each test an empty selection, default settings and a folder of its own, where no late event lands. */
export function startEachTestAfresh() {
  beforeEach(async () => {
    await extension.activate();
    folder = vscode.Uri.joinPath(root, `${path.basename(__filename, '.test.js')}-${folders++}`);
    await vscode.workspace.fs.createDirectory(folder);
  });
  afterEach(async () => {
    await run('clear');
    while (vscode.window.tabGroups.all.some((group) => group.tabs.length > 0)) {
      await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
    }
    const configuration = vscode.workspace.getConfiguration();
    for (const key of Object.keys(declaredSettings)) {
      const { globalValue, workspaceValue } = configuration.inspect(key)!;
      if (globalValue !== undefined) await configuration.update(key, undefined, true);
      if (workspaceValue !== undefined) await configuration.update(key, undefined, false);
    }
  });
  after(() => {
    for (const name of readdirSync(root.fsPath)) {
      if (!name.startsWith('.')) removeFolder(path.join(root.fsPath, name));
    }
  });
}

/** A place in the test's folder. */
export function uri(name = '.') {
  return vscode.Uri.joinPath(folder, name);
}

/** Writes behind the editor's back. */
export function write(files: Files) {
  writeFiles(folder.fsPath, files);
}

export function run(command: string, ...args: unknown[]) {
  return vscode.commands.executeCommand(`contextFit.${command}`, ...args);
}

export function configure(key: string, value: unknown, target = vscode.ConfigurationTarget.Global) {
  return vscode.workspace.getConfiguration('contextFit').update(key, value, target);
}

export async function copied(...args: unknown[]) {
  await vscode.env.clipboard.writeText('untouched');
  await run('copy', ...args);
  return vscode.env.clipboard.readText();
}

/** The report's row for a file in the test's folder. */
export function reported(name: string) {
  return extension.exports.live.status.fit?.report.files.find((file) => file.uri === `${uri(name)}`);
}

/** What the views show, by name within the test's folder: a file's tokens, or why it is skipped. */
export function shown() {
  const { files = [], skipped = [] } = extension.exports.live.status.fit?.report ?? {};
  const nameOf = (row: { uri: string }) => row.uri.replace(`${folder}/`, '');
  return Object.fromEntries([
    ...files.map((file) => [nameOf(file), file.pinned ? `${file.tokens} pinned` : file.tokens]),
    ...skipped.map((file) => [nameOf(file), file.reason]),
  ]);
}

export function untilShown(expected: Record<string, number | string>) {
  return eventually(() => assert.deepEqual(shown(), expected));
}

export async function eventually(check: () => unknown) {
  const deadline = Date.now() + 20_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(50);
    }
  }
}

/** A text of exactly this many tokens. */
export function words(tokens: number) {
  return ' word'.repeat(tokens);
}

export function code(lines: number) {
  return Array.from({ length: lines }, (_, n) => `export const value${n} = compute(${n});\n`).join('');
}
