import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import path from 'node:path';

/** How a process ended: its exit code, or the signal that killed it. */
export type Exit = number | NodeJS.Signals;

/** A program that this machine lacks and that we cannot install. The message says how to get it. */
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
export async function runProgram(program: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  const exit = await exitOf(program, args, options);
  if (exit !== 0) throw new Error(`${path.basename(program)} failed (${describeExit(exit)}).`);
}

/** Like `runProgram`, but rejects only if the program cannot start. */
export async function exitOf(program: string, args: string[], options: SpawnOptions = {}): Promise<Exit> {
  const shared: SpawnOptions = { stdio: 'inherit', ...options };
  // Windows runs batch files only through a shell, which takes one quoted line.
  const child = /\.(cmd|bat)$/i.test(program)
    ? spawn([program, ...args].map((word) => `"${word}"`).join(' '), { ...shared, shell: true })
    : spawn(program, args, shared);
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return code ?? signal;
}

export function describeExit(exit: Exit): string {
  return typeof exit === 'number' ? `exit code ${exit}` : exit;
}
