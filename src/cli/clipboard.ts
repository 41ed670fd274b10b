import { spawn } from 'node:child_process';
import { describeError } from '../node/platform/fileSystem';
import { findOnPath } from '../node/platform/findGit';
import { write } from './output';

/** It takes the text from its standard input, as UTF-8. */
interface Program {
  readonly name: string;
  readonly args?: readonly string[];
  readonly env?: NodeJS.ProcessEnv;
}

const TIMEOUT_SECONDS = 30;

/** `clip.exe` would read the text in the console's code page. */
const POWERSHELL: Program = {
  name: 'powershell.exe',
  args: [
    '-NoProfile',
    '-NonInteractive',
    '-Command',
    'Set-Clipboard -ErrorAction Stop -Value ([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())',
  ],
};

/**
 * Puts the pack on the clipboard. `output` is where it has been written already, if anywhere. Otherwise a failure
 * writes it to standard output before it throws, since piped input cannot be read again.
 */
export async function copyPack(text: string, output: string | undefined): Promise<void> {
  const failure = await copy(text);
  if (failure === undefined) return;
  if (output === undefined) await write('-', text);
  const place = (output ?? '-') === '-' ? 'standard output' : JSON.stringify(output);
  throw new Error(`Cannot copy to the clipboard: ${failure}. The pack was written to ${place}.`);
}

/** Why it failed, if it did. */
async function copy(text: string): Promise<string | undefined> {
  const programs = programsHere();
  if (programs.length === 0) return 'there is no display (DISPLAY and WAYLAND_DISPLAY are not set)';
  const failures: string[] = [];
  for (const program of programs) {
    const path = findOnPath(program.name);
    if (path === undefined) continue;
    const failure = await run(path, program, text);
    if (failure === undefined) return undefined;
    failures.push(`${program.name} failed (${failure})`);
  }
  return failures.join('; ') || `it needs ${programs.map(({ name }) => name).join(' or ')} on PATH`;
}

function programsHere(): Program[] {
  const { platform, env } = process;
  if (platform === 'win32') return [POWERSHELL];
  if (platform === 'darwin') return [{ name: 'pbcopy', env: { LC_ALL: 'en_US.UTF-8' } }];
  const x11 = [
    { name: 'xclip', args: ['-selection', 'clipboard'] },
    { name: 'xsel', args: ['--clipboard', '--input'] },
  ];
  return [
    // Without a type, wl-copy takes a pack for XML or HTML, which few programs paste.
    ...(env.WAYLAND_DISPLAY ? [{ name: 'wl-copy', args: ['--type', 'text/plain;charset=utf-8'] }] : []),
    ...(env.DISPLAY ? x11 : []),
    ...(env.WSL_DISTRO_NAME ? [POWERSHELL] : []),
  ];
}

/** Why it failed, if it did. */
function run(path: string, { args = [], env }: Program, text: string): Promise<string | undefined> {
  const child = spawn(path, args, {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'ignore', 'pipe'],
    windowsHide: true,
  });
  return new Promise((resolve) => {
    let said = '';
    const finish = (failure?: string): void => {
      clearTimeout(deadline);
      child.stderr.destroy();
      resolve(failure);
    };
    const deadline = setTimeout(() => {
      child.kill();
      finish(`no answer in ${TIMEOUT_SECONDS} seconds`);
    }, TIMEOUT_SECONDS * 1000);
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => (said += chunk));
    child.on('error', (error) => finish(describeError(error)));
    // On Linux a copy of the program stays behind to serve the clipboard, and keeps standard error open.
    child.on('exit', (code) => code === 0 && finish());
    child.on('close', (code, signal) =>
      finish(said.trim().split('\n')[0] || (signal ?? `exit code ${code}`)),
    );
    // A program that fails stops reading, and its exit says why.
    child.stdin.on('error', () => undefined).end(text);
  });
}
