import { existsSync, fstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, extname, parse, relative } from 'node:path';
import { isPack } from '../engine/render/layout';
import { remove, type Selection } from '../engine/selection/selection';
import { pathOfUri } from '../node/platform/disk';
import { wrongUsage } from './failure';
import { uriOf } from './paths';

/** Takes out the files that this run writes, which it must not pack. */
export function withoutOutputs(selection: Selection, paths: readonly string[]): Selection {
  const outputs = [...paths, ...redirectedOutput()].map(uriOf);
  for (const uri of outputs.filter((output) => selection[output]?.picked)) {
    const path = relative('.', pathOfUri(uri));
    if (wouldLoseText(path)) throw wrongUsage(`${JSON.stringify(path)} is both an input and an output.`);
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
  throw wrongUsage(`A part would replace ${JSON.stringify(taken)}, which is no pack. Choose another -o.`);
}

/** Files beside the `parts` that are named like them. */
export function staleParts(output: string, parts: readonly string[]): string[] {
  const { dir, name, ext } = parse(output);
  const isNumbered = (file: string): boolean =>
    file.startsWith(`${name}.`) &&
    file.endsWith(ext) &&
    /^\d+$/.test(file.slice(name.length + 1, file.length - ext.length));
  const names = existsSync(dir || '.') ? readdirSync(dir || '.') : [];
  return names.filter((file) => isNumbered(file) && !parts.some((part) => basename(part) === file));
}

/** A glob may well name the last run's pack, or the empty file of `>`; anything else would be lost. */
function wouldLoseText(path: string): boolean {
  const text = existsSync(path) && statSync(path).isFile() ? readFileSync(path, 'utf8') : '';
  return text !== '' && !isPack(text);
}

/** The file of `> out.xml`, on systems that tell. */
function redirectedOutput(): string[] {
  try {
    return fstatSync(process.stdout.fd).isFile() ? [realpathSync('/dev/stdout')] : [];
  } catch {
    return [];
  }
}
