import { randomUUID } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';

/** Writes by renaming, so that a reader or a second build never meets half a file. */
export async function replaceFile(file: string, contents: string | Uint8Array, mode = 0o644): Promise<void> {
  await mkdir(path.dirname(file), { recursive: true });
  const draft = path.join(path.dirname(file), `.${randomUUID()}`);
  await writeFile(draft, contents, { mode });
  await rename(draft, file);
}
