import {
  existsSync,
  fstatSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { devNull } from 'node:os';
import { basename, extname, parse, relative } from 'node:path';
import { isPack } from '../engine/render/layout';
import { remove, type Selection } from '../engine/selection/selection';
import { pathOfUri } from '../node/platform/disk';
import { describeError, errorCode } from '../node/platform/fileSystem';
import { describeBytes, LIMITS } from '../node/platform/limits';
import { type Draft, writeDraft } from '../node/platform/writeAtomically';
import { UsageError } from './flags';
import { uriOf } from './paths';
import { withSignalsHeld } from './signals';

type Output = readonly [destination: string, text: string];

/** To the file, or to standard output for `-`. */
export function write(destination: string, text: string): Promise<void> {
  return writeTogether([[destination, text]]);
}

/** Replaces no file until all are complete, so that a failure or Ctrl+C leaves no mix of old and new ones. */
export async function writeTogether(outputs: readonly Output[]): Promise<void> {
  const files = outputs.filter(([destination]) => !isStream(destination));
  const streams = outputs.filter(([destination]) => isStream(destination));
  if (files.length > 0) await withSignalsHeld((isInterrupted) => replaceFiles(files, isInterrupted));
  // A stream can block for ever, so signals are not held for it.
  for (const [destination, text] of streams) {
    await writingTo(destination, () =>
      destination === '-'
        ? writeStandardOutput(text)
        : writeFileSync(isWindowsNull(destination) ? devNull : destination, text),
    );
  }
}

async function replaceFiles(files: readonly Output[], isInterrupted: () => Promise<boolean>): Promise<void> {
  const drafts: [path: string, draft: Draft][] = [];
  try {
    for (const [path, text] of files) {
      drafts.push([path, await writingTo(path, () => writeDraft(path, text))]);
      if (await isInterrupted()) return;
    }
    for (const [path, draft] of drafts) await writingTo(path, () => draft.commit());
  } finally {
    for (const [, draft] of drafts) draft.discard();
  }
}

/** Standard output, a device or a pipe. */
function isStream(destination: string): boolean {
  if (destination === '-' || isWindowsNull(destination)) return true;
  if (!existsSync(destination)) return false;
  const stats = statSync(destination);
  return !stats.isFile() && !stats.isDirectory();
}

/** Node would make a file of that name, which Explorer cannot delete. */
function isWindowsNull(destination: string): boolean {
  return process.platform === 'win32' && /^nul:?$/i.test(destination);
}

async function writingTo<T>(destination: string, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    // The reader closed the pipe, as `| head` does.
    if (errorCode(error) === 'EPIPE') process.exit(0);
    const name = destination === '-' ? 'to standard output' : JSON.stringify(destination);
    throw new Error(`Cannot write ${name}: ${describeError(error)}.`, { cause: error });
  }
}

/** To standard error. Control characters are spelled out, so that no name in a message can drive the terminal. */
export function tell(lines: readonly string[]): void {
  const text = lines.map((line) => `${line}\n`).join('');
  process.stderr.write(
    text.replace(/[^\P{Cc}\n\t]/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

function writeStandardOutput(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.once('error', reject);
    process.stdout.write(text, (error) => (error ? reject(error) : resolve()));
  });
}

/** Takes out the files that this run writes, which it must not pack. */
export function withoutOutputs(selection: Selection, paths: readonly string[]): Selection {
  const outputs = [...paths, ...redirectedOutput()].map(uriOf);
  for (const uri of outputs.filter((output) => selection[output]?.picked)) {
    const path = relative('.', pathOfUri(uri));
    if (wouldLoseText(path)) throw new UsageError(`${JSON.stringify(path)} is both an input and an output.`);
  }
  return remove(selection, outputs);
}

/** `context.xml` gives `context.01.xml`, `context.02.xml` and so on, padded so that they sort. */
export function partPaths(output: string, count: number): string[] {
  const extension = extname(output);
  const stem = output.slice(0, output.length - extension.length);
  const paths = Array.from(
    { length: count },
    (_, index) => `${stem}.${String(index + 1).padStart(String(count).length, '0')}${extension}`,
  );
  const taken = paths.find(wouldLoseText);
  if (taken === undefined) return paths;
  const cause =
    statSync(taken).size > LIMITS.fileBytes ? `over ${describeBytes(LIMITS.fileBytes)}` : 'not a pack';
  throw new UsageError(
    `A part would replace ${JSON.stringify(taken)}, which is ${cause}. Choose another -o.`,
  );
}

/** The parts of an earlier run that this run's `parts` do not replace. */
export function staleParts(output: string, parts: readonly string[]): string[] {
  const { dir, name, ext } = parse(output);
  const isNumbered = (file: string): boolean =>
    file.startsWith(`${name}.`) &&
    file.endsWith(ext) &&
    /^\d+$/.test(file.slice(name.length + 1, file.length - ext.length));
  const names = existsSync(dir || '.') ? readdirSync(dir || '.') : [];
  return names.filter((file) => isNumbered(file) && !parts.some((part) => basename(part) === file));
}

/**
 * An earlier pack, or the empty file that `>` has just made, is safe to overwrite. Any other text is not, nor is a
 * file too large to look into.
 */
function wouldLoseText(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (!stats?.isFile() || stats.size === 0) return false;
  return stats.size > LIMITS.fileBytes || !isPack(readFileSync(path, 'utf8'));
}

/** The file that standard output is redirected to, on systems where /dev/stdout names it. */
function redirectedOutput(): string[] {
  try {
    return fstatSync(process.stdout.fd).isFile() ? [realpathSync('/dev/stdout')] : [];
  } catch {
    return [];
  }
}
