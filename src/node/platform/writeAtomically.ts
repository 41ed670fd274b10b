import * as fs from 'node:fs';
import { basename } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

/** The temporary file's name is up to 11 bytes longer, and must stay within 255. */
const MAX_NAME_BYTES = 244;

/** Writes a file so that a failure leaves the old one whole. With `flush`, so does a power cut. It keeps its mode, unless one is given. */
export function writeAtomically(
  path: string,
  content: string | Uint8Array,
  { flush = false, mode }: { flush?: boolean; mode?: number } = {},
): void {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  const isDeviceOrPipe = old !== undefined && !old.isFile();
  if (isDeviceOrPipe || Buffer.byteLength(basename(path)) > MAX_NAME_BYTES)
    return fs.writeFileSync(path, content, { mode });
  // Renaming would replace a read-only file.
  if (old) fs.accessSync(path, fs.constants.W_OK);
  // Given the content, the library would take a write that a full disk cut short for a success.
  writeFileAtomic.sync(path, '', {
    fsync: flush,
    mode,
    tmpfileCreated: (draft) => fs.writeFileSync(draft, content),
  });
}
