// `npm start [FOLDER]`: builds the extension and opens VS Code with it.
import { createHash, randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { build } from './build/build';
import { writeVsix } from './build/vsix';
import { chooseEditor, downloadDesktopCode, installedCode } from './editor/choice';
import { startCodeServer } from './editor/codeServer';
import { choosePort } from './editor/port';
import { ROOT, userCacheFolder } from './paths';
import { runProgram } from './programs';
import { runScript } from './runScript';

/** Settings and stored selections are kept here from one start to the next. Each checkout has its own. */
const PROFILE = path.join(
  userCacheFolder(),
  `profile-${createHash('sha256').update(ROOT).digest('hex').slice(0, 8)}`,
);

runScript(async () => {
  const folder = folderToOpen(process.argv.slice(2));
  const editor = chooseEditor();
  if (editor === 'code-server') return serve(folder);

  await build();
  const args = ['--new-window', `--extensionDevelopmentPath=${ROOT}`, folder];
  if (editor === 'code') return runProgram(installedCode(), args);
  const profile = [`--user-data-dir=${PROFILE}/desktop`, `--extensions-dir=${PROFILE}/desktop-extensions`];
  // A downloaded copy on Linux lacks the root-owned helper that Chromium's sandbox needs.
  const sandbox = process.platform === 'linux' ? ['--no-sandbox'] : [];
  return runProgram(await downloadDesktopCode(), [...profile, ...sandbox, ...args]);
});

function folderToOpen([given, ...extra]: string[]): string {
  if (extra.length > 0) throw new Error('Usage: npm start [FOLDER]');
  // npm runs scripts in the checkout, and records in INIT_CWD where it was called.
  const folder = given === undefined ? ROOT : path.resolve(process.env.INIT_CWD ?? '.', given);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`No such folder: ${folder}`);
  return folder;
}

async function serve(folder: string): Promise<void> {
  await mkdir(PROFILE, { recursive: true });
  const vsix = path.join(PROFILE, 'context-fit.vsix');
  await writeVsix(vsix);
  const password = randomBytes(12).toString('hex');
  const { port, taken } = await choosePort(PROFILE);
  if (taken !== undefined) {
    console.warn(
      `The usual port, ${taken}, is in use. Your browser keeps keys and the selection by port, so this start lacks them.`,
    );
  }
  const server = await startCodeServer({
    home: PROFILE,
    port,
    password,
    vsixFiles: [vsix],
    workspaceTrust: true,
  });
  console.log(`
VS Code is running with Context Fit. Press Ctrl+C to stop it.

  Address:   ${server.origin}/?folder=${encodeURIComponent(folder).replaceAll('%2F', '/')}
  Password:  ${password}
`);
  const log = await server.ended;
  await server.stop();
  throw new Error(`code-server ended:\n${log}`);
}
