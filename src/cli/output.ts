import { describeError, errorCode } from '../node/platform/fileSystem';
import { writeAtomically } from '../node/platform/writeAtomically';
import { existsSync, fstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, extname, parse, relative } from 'node:path';
import { isPack } from '../engine/render/layout';
import { remove, type Selection } from '../engine/selection/selection';
import { pathOfUri } from '../node/platform/disk';
import { UsageError } from './flags';
import { uriOf } from './paths';

/** To the file, or to standard output for `-`. */
export async function write(destination: string, text: string): Promise<void> {
  try {
    if (destination === '-') await writeStandardOutput(text);
    else writeAtomically(destination, text);
  } catch (error) {
    // The reader closed the pipe, as `| head` does.
    if (errorCode(error) === 'EPIPE') process.exit(0);
    const name = destination === '-' ? 'to standard output' : JSON.stringify(destination);
    throw new Error(`Cannot write ${name}: ${describeError(error)}.`, { cause: error });
  }
}

/** To standard error. */
export function tell(lines: readonly string[]): void {
  process.stderr.write(lines.map((line) => `${line}\n`).join(''));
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
  throw new UsageError(
    `A part would replace ${JSON.stringify(taken)}, which is not a pack. Choose another -o.`,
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

/** An earlier pack, or the empty file that `>` has just made, is safe to overwrite. Any other text is not. */
function wouldLoseText(path: string): boolean {
  const text = existsSync(path) && statSync(path).isFile() ? readFileSync(path, 'utf8') : '';
  return text !== '' && !isPack(text);
}

/** The file that standard output is redirected to, on systems where /dev/stdout names it. */
function redirectedOutput(): string[] {
  try {
    return fstatSync(process.stdout.fd).isFile() ? [realpathSync('/dev/stdout')] : [];
  } catch {
    return [];
  }
}
