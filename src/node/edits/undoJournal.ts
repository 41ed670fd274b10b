// How to take back the last answer that was applied, in a form that can be stored. It holds only the lines that
// the answer removed, so the rest of a file, and the secrets there, are not copied.
import { createHash } from 'node:crypto';
import * as z from 'zod/mini';
import { lineChanges } from '../../engine/text/lineDiff';
import { changedMeanwhile, type Write, writeAll, type Writer } from './writeAll';

export type UndoJournal = z.infer<typeof journalSchema>;

export const journalSchema = z.lazy(() => {
  const count = z.int().check(z.minimum(0));
  const file = z.object({
    uri: z.string(),
    path: z.string(),
    isUnsaved: z.optional(z.boolean()),
    mode: z.optional(count),
    movedFrom: z.optional(z.string()),
    pruneUpTo: z.optional(z.string()),
    /** Of the file as the answer left it. Absent if it was deleted. */
    hash: z.optional(z.string()),
    /** Start, end and the old lines in Base64. Absent if the file was created. */
    splices: z.optional(z.array(z.tuple([count, count, z.string()]))),
  });
  return z.object({ version: z.literal(1), files: z.array(file) });
});

/** `undo` is what `writeAll` gave. */
export function journalOf(undo: readonly Write[]): UndoJournal {
  const files = undo.map(({ before, after, ...rest }) => {
    const old = linesOf(after);
    const splices = lineChanges(linesOf(before), old).map(
      ({ oldStart, oldEnd, newStart, newEnd }): [number, number, string] => [
        oldStart,
        oldEnd,
        Buffer.from(old.slice(newStart, newEnd).join(''), 'latin1').toString('base64'),
      ],
    );
    return { ...rest, hash: hashOf(before), splices: after && splices };
  });
  return { version: 1, files };
}

/** Restores all the files, or throws and restores none. Gives their paths, and of a moved one only the old path. */
export async function undo({ files }: UndoJournal, writer: Writer): Promise<string[]> {
  const writes: Write[] = [];
  for (const { hash, splices, ...file } of files) {
    const before = await writer.read(file);
    if (hashOf(before) !== hash) throw changedMeanwhile(file.path, before);
    const lines = linesOf(before);
    for (const [start, end, old] of splices?.toReversed() ?? [])
      lines.splice(start, end - start, Buffer.from(old, 'base64').toString('latin1'));
    writes.push({ ...file, before, after: splices && Buffer.from(lines.join(''), 'latin1') });
  }
  await writeAll(writes, writer);
  const left = new Set(writes.map(({ movedFrom }) => movedFrom));
  return writes
    .filter(({ uri }) => !left.has(uri))
    .map(({ path }) => path)
    .reverse();
}

/** Latin-1 has one character for each byte, whatever the file's encoding. */
function linesOf(bytes: Uint8Array = new Uint8Array()): string[] {
  return (
    Buffer.from(bytes)
      .toString('latin1')
      .match(/[^\n]*\n|[^\n]+/g) ?? []
  );
}

function hashOf(bytes: Uint8Array | undefined): string | undefined {
  return bytes && createHash('sha256').update(bytes).digest('hex');
}
