import { runTests } from '@vscode/test-electron';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { downloadDesktopCode } from '../../../scripts/editor/choice';
import { startCodeServer } from '../../../scripts/editor/codeServer';
import { openBrowser } from './browser';

export interface HostRun {
  /** The user data is in its `data` folder. */
  home: string;
  /** A `.code-workspace` file. */
  workspace: string;
  extension: string;
  testsEntry: string;
}

/** Each runner starts an editor on the tests, and keeps it open while `follow` reads their results. */
type Runner = <T>(run: HostRun, follow: (editorEnded: Promise<unknown>) => Promise<T>) => Promise<T>;

export const runInCodeServer: Runner = async ({ home, workspace, extension, testsEntry }, follow) => {
  const server = await startCodeServer({
    home,
    password: false,
    vsixFiles: [],
    workspaceTrust: false,
    cacheHome: path.join(home, 'cache'),
  });
  try {
    const remote = (file: string) =>
      `vscode-remote://${new URL(server.origin).host}${pathToFileURL(file).pathname}`;
    const payload = JSON.stringify([
      ['extensionDevelopmentPath', remote(extension)],
      ['extensionTestsPath', remote(testsEntry)],
    ]);
    const { browser, page } = await openBrowser();
    try {
      await page.goto(
        `${server.origin}/?workspace=${encodeURIComponent(workspace)}&payload=${encodeURIComponent(payload)}`,
      );
      return await follow(server.ended);
    } finally {
      await browser.close();
    }
  } finally {
    await server.stop();
  }
};

export const runInDesktopCode: Runner = async ({ home, workspace, extension, testsEntry }, follow) => {
  const ended = runTests({
    vscodeExecutablePath: await downloadDesktopCode(),
    extensionDevelopmentPath: extension,
    extensionTestsPath: testsEntry,
    launchArgs: [
      workspace,
      `--user-data-dir=${path.join(home, 'data')}`,
      `--extensions-dir=${path.join(home, 'extensions')}`,
    ],
  }).catch(String);
  try {
    const result = await follow(ended);
    await ended;
    return result;
  } finally {
    // test-electron does not expose the editor's process, but ends it on SIGINT if it is still running.
    process.emit('SIGINT');
  }
};
