import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Writes a file so that a failure leaves the old one whole. With `flush`, so does a power cut. */
export function writeWhole(path: string, text: string, { flush = false } = {}): void {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  // A device or a pipe is written to, not replaced.
  if (old && !old.isFile()) return fs.writeFileSync(path, text);
  if (old) fs.accessSync(path, fs.constants.W_OK);

  const target = old ? fs.realpathSync(path) : path;
  const temporary = join(dirname(target), `.${basename(target).slice(0, 50)}.${process.pid}.tmp`);
  try {
    fs.writeFileSync(temporary, text, { mode: old?.mode, flush });
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
