// What the library and the command line keep between runs, in the user's cache folder.
import { EMPTY_RECORD, recordSchema, type SentRecord } from '../../engine/sent/record';
import { cacheFolder } from '../platform/cacheFolder';
import { WorkspaceFile } from '../platform/workspaceFile';
import type { Workspace } from '../sources/source';
import type * as z from 'zod/mini';

export async function cachedFile<T>(
  name: string,
  { roots }: Workspace,
  schema: z.ZodMiniType<T>,
): Promise<WorkspaceFile<T>> {
  return new WorkspaceFile(
    await cacheFolder(name),
    roots.map(({ uri }) => uri),
    schema,
  );
}

export async function readSent(workspace: Workspace): Promise<SentRecord> {
  const file = await cachedFile('sent', workspace, recordSchema).catch(() => undefined);
  return file?.read() ?? EMPTY_RECORD;
}

/** False if the record cannot be stored, which costs only the follow-up and some tolerance when edits are applied. */
export async function updateSent(
  workspace: Workspace,
  change: (record: SentRecord) => SentRecord,
): Promise<boolean> {
  try {
    const file = await cachedFile('sent', workspace, recordSchema);
    file.write(change(file.read() ?? EMPTY_RECORD));
    return true;
  } catch {
    return false;
  }
}
