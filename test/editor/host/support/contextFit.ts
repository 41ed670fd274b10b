import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { UnderTest } from '../../../../src/extension';
import { eventually } from '../../../support/eventually';
import { createTemporaryFolder, type Files, removeFolder, writeFiles } from '../../../support/files';
import { declaredSettings } from '../../../support/manifest';
import { flushFileEvents } from './fileEvents';

export { eventually };

export const root = vscode.workspace.workspaceFolders![0].uri;
export const extension = vscode.extensions.getExtension<UnderTest>('context-fit.context-fit')!;

let folder = root;
let folders = 0;
const cleanups: (() => unknown)[] = [];

/** Gives each test an empty selection, default settings and a watched folder of its own. */
export function startEachTestAfresh() {
  beforeEach(async () => {
    await extension.activate();
    folder = vscode.Uri.joinPath(root, `${path.basename(__filename, '.test.js')}-${folders++}`);
    await vscode.workspace.fs.createDirectory(folder);
    await flushFileEvents();
  });
  afterEach(async () => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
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

/** Runs `cleanup` after this test, whether it passes or fails. The last one given runs first. */
export function onTestFinished(cleanup: () => unknown) {
  cleanups.push(cleanup);
}

/** A place in the test's folder. */
export function uri(name = '.') {
  return vscode.Uri.joinPath(folder, name);
}

/** Writes into the test's folder, straight to the disk. */
export function write(files: Files) {
  writeFiles(folder.fsPath, files);
}

/** A temporary folder outside the workspace, which is removed after this test. */
export function outsideFolder(files: Files = {}) {
  const outside = createTemporaryFolder();
  onTestFinished(() => removeFolder(outside));
  writeFiles(outside, files);
  return outside;
}

/** Adds a second folder to the workspace, for this test. */
export async function addRoot(uri: vscode.Uri, name?: string) {
  await changeRoots(1, 0, { uri, name });
  onTestFinished(() => changeRoots(1, 1));
}

export async function changeRoots(...change: Parameters<typeof vscode.workspace.updateWorkspaceFolders>) {
  const changed = new Promise((resolve) => vscode.workspace.onDidChangeWorkspaceFolders(resolve));
  assert.ok(vscode.workspace.updateWorkspaceFolders(...change));
  await changed;
}

/** Serves the URIs of `scheme` for this test. Nothing can be written there, and nothing raises an event. */
export async function registerFileSystem(
  scheme: string,
  reads: Pick<vscode.FileSystemProvider, 'stat' | 'readDirectory' | 'readFile'>,
) {
  const refuse = () => assert.fail(`${scheme}: is read-only.`);
  const provider = vscode.workspace.registerFileSystemProvider(scheme, {
    ...reads,
    ...{ createDirectory: refuse, writeFile: refuse, delete: refuse, rename: refuse },
    onDidChangeFile: new vscode.EventEmitter<vscode.FileChangeEvent[]>().event,
    watch: () => new vscode.Disposable(() => {}),
  });
  onTestFinished(() => provider.dispose());
  await eventually(() => assert.ok(vscode.workspace.fs.isWritableFileSystem(scheme)));
}

export function run(command: string, ...args: unknown[]) {
  return vscode.commands.executeCommand(`contextFit.${command}`, ...args);
}

export function configure(key: string, value: unknown, target = vscode.ConfigurationTarget.Global) {
  return vscode.workspace.getConfiguration('contextFit').update(key, value, target);
}

/** Runs Copy, and returns the clipboard: `untouched` if nothing was copied. */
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

/** Waits for the end of the count that is running, if any. */
export function untilCounted() {
  return eventually(() => assert.equal(extension.exports.live.status.counting, false));
}

/** A text of exactly this many tokens. */
export function words(tokens: number) {
  return ' word'.repeat(tokens);
}

export function code(lines: number) {
  return Array.from({ length: lines }, (_, n) => `export const value${n} = compute(${n});\n`).join('');
}

export async function copiedBy(command: string, ...args: unknown[]) {
  await vscode.env.clipboard.writeText('untouched');
  await run(command, ...args);
  return vscode.env.clipboard.readText();
}
