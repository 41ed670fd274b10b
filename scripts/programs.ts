import { spawn, type SpawnOptions } from 'node:child_process';
import { statSync } from 'node:fs';
import path from 'node:path';

/** Something that this machine lacks and that we cannot install. The message says how to get it. */
export class MissingToolError extends Error {}

/** The full path of the first of `names` that is on PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((ending) => path.join(folder, name + ending))))
    .find((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** Runs a program to its end, in this terminal unless `options` say otherwise. Rejects if it fails. */
export function runProgram(program: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  const shared: SpawnOptions = { stdio: 'inherit', ...options };
  // Windows runs batch files only through a shell, which takes one quoted line.
  const child = /\.(cmd|bat)$/i.test(program)
    ? spawn([program, ...args].map((word) => `"${word}"`).join(' '), { ...shared, shell: true })
    : spawn(program, args, shared);
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('exit', (code, signal) => {
      if (code === 0) resolve();
      else reject(new Error(`${path.basename(program)} failed (${signal ?? `exit code ${String(code)}`}).`));
    });
  });
}
