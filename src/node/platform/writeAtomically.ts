import * as fs from 'node:fs';
import { basename } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

/** The temporary file's name is up to 11 bytes longer, and must stay within 255. */
const MAX_NAME_BYTES = 244;

/** Writes a file so that a failure leaves the old one whole. With `flush`, so does a power cut. */
export function writeAtomically(path: string, text: string, { flush = false } = {}): void {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  const isDeviceOrPipe = old !== undefined && !old.isFile();
  if (isDeviceOrPipe || Buffer.byteLength(basename(path)) > MAX_NAME_BYTES)
    return fs.writeFileSync(path, text);
  // Renaming would replace a read-only file.
  if (old) fs.accessSync(path, fs.constants.W_OK);
  // Given the text, the library would take a write that a full disk cut short for a success.
  writeFileAtomic.sync(path, '', { fsync: flush, tmpfileCreated: (draft) => fs.writeFileSync(draft, text) });
}
