import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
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
  writeFileAtomic.sync(old ? storedPath(path) : path, '', {
    fsync: flush,
    mode,
    tmpfileCreated: (draft) => fs.writeFileSync(draft, content),
  });
}

/**
 * For a process of our own. Node ignores this signal only until write-file-atomic has listened to it, and a write past
 * the limit on file sizes should only fail.
 */
export function surviveFileSizeLimit(): void {
  if (process.platform !== 'win32') process.on('SIGXFSZ', () => undefined);
}

/** A file's next content, complete on the disk beside it. */
export interface Draft {
  commit(): void;
  /** Does nothing after `commit`. */
  discard(): void;
}

/** `writeAtomically` in two steps, so that several files can all be written before any is replaced. */
export function writeDraft(path: string, content: string): Draft {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  // Fails now, and not at the rename, for a folder or a read-only file.
  if (old) fs.closeSync(fs.openSync(path, fs.constants.O_WRONLY));
  const target = old ? storedPath(path) : path;
  const draft = join(dirname(target), `context-fit-${randomBytes(6).toString('hex')}.tmp`);
  const discard = (): void => fs.rmSync(draft, { force: true });
  try {
    fs.writeFileSync(draft, content, { flag: 'wx', mode: old?.mode });
  } catch (error) {
    if (fs.existsSync(draft)) discard();
    throw error;
  }
  try {
    if (old) fs.chmodSync(draft, old.mode);
    if (old) fs.chownSync(draft, old.uid, old.gid);
  } catch {
    // Only root may give a file away, and some file systems have neither modes nor owners.
  }
  return { commit: () => fs.renameSync(draft, target), discard };
}

/** With links followed, and in the file's own case, which a rename onto another spelling would change. */
function storedPath(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch {
    // Some drives of Windows, such as RAM disks, cannot tell.
    return fs.realpathSync(path);
  }
}
