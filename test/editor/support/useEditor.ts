import { cpSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, inject } from 'vitest';
import { startCodeServer } from '../../../scripts/editor/codeServer';
import { createTemporaryFolder, createWorkspace, type Files, removeFolder } from '../../support/files';
import { openBrowser } from './browser';
import { ActiveEditor } from './pages/activeEditor';
import { ChatPanel } from './pages/chatPanel';
import { Explorer } from './pages/explorer';
import { QuickInput } from './pages/quickInput';
import { TreeView } from './pages/treeView';
import { Workbench } from './pages/workbench';
import { type Settings, writeUserSettings } from './settings';

/**
 * One editor for the tests of the enclosing file or `describe`. The result is filled in before the first
 * test, so read its fields inside tests. A failed test leaves a screenshot in .cache/screenshots.
 * Each test goes on from the one before, so those after a failure are skipped.
 */
export function useEditor(options: EditorOptions = {}) {
  const editor = {} as Editor;
  beforeAll(async () => {
    Object.assign(editor, await launchEditor(inject('vsix'), options));
  });
  let failed: string | undefined;
  beforeEach(async ({ task, onTestFailed, skip }) => {
    if (failed !== undefined) skip(`"${failed}" failed`);
    // eslint-disable-next-line no-restricted-syntax -- The editor shows at most three new messages in 800 ms, and nothing tells when that is over.
    await editor.page.waitForTimeout(800);
    onTestFailed(async () => {
      failed = task.name;
      const name = `failed-${task.name.replace(/\W+/g, '-').slice(0, 80)}`;
      console.error(`Screenshot: ${await editor.workbench.screenshot(name)}`);
    });
  });
  afterAll(() => editor.close?.());
  return editor;
}

interface EditorOptions {
  /** The files of a fresh, temporary git repository to open. */
  files?: Files;
  /** An existing folder to open instead. */
  folder?: string;
  settings?: Settings;
  /** Those that code-server takes only from its Remote settings, such as connections. */
  machineSettings?: Settings;
  /** False opens the folder in Restricted Mode. */
  trusted?: boolean;
  /** Folders of further extensions, each with a package.json. */
  extensions?: string[];
  viewport?: { width: number; height: number };
}

type Editor = Awaited<ReturnType<typeof launchEditor>>;

/** Opens code-server in Chromium with `vsix` installed. */
async function launchEditor(vsix: string, options: EditorOptions = {}) {
  const home = createTemporaryFolder();
  const cleanups: (() => unknown)[] = [() => removeFolder(home)];
  const close = async () => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  };

  try {
    const folder = options.folder ?? createWorkspace(home, options.files);
    writeUserSettings(path.join(home, 'data'), options.settings, options.machineSettings);
    // Copied before the VSIX is installed: only the first scan adopts folders that it finds.
    for (const [index, extension] of (options.extensions ?? []).entries()) {
      cpSync(extension, path.join(home, 'extensions', `extra-${index}`), { recursive: true });
    }
    const workspaceTrust = options.trusted === false;
    const server = await startCodeServer({
      home,
      password: false,
      vsixFiles: [vsix],
      workspaceTrust,
      cacheHome: path.join(home, 'cache'),
    });
    cleanups.push(server.stop);
    const { browser, page } = await openBrowser(options.viewport);
    cleanups.push(() => browser.close());

    const workbench = new Workbench(page);
    await page.goto(`${server.origin}/?folder=${encodeURIComponent(folder)}`);
    await workbench.ready();
    return {
      folder,
      page,
      workbench,
      quickInput: new QuickInput(page),
      explorer: new Explorer(page),
      activeEditor: new ActiveEditor(page),
      chat: new ChatPanel(page),
      tree: (title: string) => new TreeView(page, title),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
