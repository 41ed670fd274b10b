import { repairRequest } from '../../engine/edits/repairRequest';
import { withApplied } from '../../engine/sent/record';
import { journalOf, journalSchema } from '../edits/undoJournal';
import { writeAll, type Writer } from '../edits/writeAll';
import type { Packer } from '../packer/packer';
import type { Input } from '../sources/source';
import type { ApplyOptions, ApplyResult } from './api';
import { cachedFile, readSent, updateSent } from './remembered';

interface Host {
  readonly packer: Pick<Packer, 'planEdits'>;
  readonly writer: Writer;
  /** Runs the writes, and the storing of their undo, so that nothing comes between them. */
  readonly guard?: <T>(work: () => Promise<T>) => Promise<T>;
}

/** `undoError` says why `context-fit apply --undo` will not be able to take the changes back. */
export async function applyAnswer(
  input: Input,
  { answer, dryRun, partial }: ApplyOptions,
  { packer, writer, guard = (work) => work() }: Host,
): Promise<{ result: ApplyResult; undoError?: unknown }> {
  const { workspace } = input;
  const { changes, refused, unchanged, examples } = await packer.planEdits({
    ...input,
    answer,
    sent: await readSent(workspace),
  });
  const written = changes.length > 0 && !dryRun && (refused.length === 0 || partial === true);
  const write = async (): Promise<unknown> => {
    const journal = journalOf(
      await writeAll(
        changes.flatMap(({ writes }) => writes),
        writer,
      ),
    );
    await updateSent(workspace, (record) =>
      withApplied(
        record,
        changes.map(({ applied }) => applied),
      ),
    );
    return cachedFile('undo', workspace, journalSchema)
      .then((file) => file.write(journal))
      .catch((error: unknown) => error);
  };
  const undoError = written ? await guard(write) : undefined;
  const files = changes.map(({ path, kind, movedTo, added, removed }) => ({
    path,
    kind,
    ...(movedTo && { movedTo: movedTo.path }),
    added,
    removed,
  }));
  const repair = refused.length > 0 && {
    repairRequest: repairRequest(refused, written ? changes.map(({ path }) => path) : []),
  };
  return {
    result: { version: 1, written, changes: files, unchanged, refused, examples, ...repair },
    undoError,
  };
}
