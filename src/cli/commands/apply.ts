import type { Command } from 'commander';
import { describeRefusal, type RefusedEdit, repairRequest } from '../../engine/edits/repairRequest';
import { ALREADY_APPLIED, describeExamples, noEditsFound } from '../../engine/edits/wording';
import { plural } from '../../engine/model/numbers';
import { safeName } from '../../engine/render/layout';
import { withApplied } from '../../engine/sent/record';
import type { EditPlan, PlannedChange } from '../../node/edits/planEdits';
import { journalOf, journalSchema, undo } from '../../node/edits/undoJournal';
import { DISK_WRITER, writeAll } from '../../node/edits/writeAll';
import { describeError } from '../../node/platform/fileSystem';
import type { Workspace } from '../../node/sources/source';
import { cachedFile, readSent, updateSent } from '../remembered';
import { addFlags, type FlagValues, UsageError } from '../flags';
import { INPUT_FLAGS, inputsOf } from '../inputs';
import { tell, write } from '../output';
import { withPacker } from '../packer';
import { readText } from '../readText';
import { withSignalsHeld } from '../signals';

const FLAGS = {
  '--dry-run': 'Say what would change, and write nothing.',
  '--partial': 'Write the files whose edits were not refused.',
  '--json': 'Print the outcome as JSON, with a repair request for the model.',
  '--undo': 'Restore the files that the last apply in this folder changed.',
  '--encoding <name>': INPUT_FLAGS['--encoding <name>'],
};

const VERBS = { change: 'changed', create: 'created', delete: 'deleted', move: 'moved' } as const;

export function addApplyCommand(program: Command): void {
  const command = program
    .command('apply')
    .description("Apply the edits in a model's answer to the working folder: all of them, or none.")
    .argument('[file]', 'The whole answer. Default: "-", standard input.')
    .action(apply);
  addFlags(command, FLAGS);
}

async function apply(file: string | undefined, flags: FlagValues<typeof FLAGS>): Promise<void> {
  const input = inputsOf([], { encoding: flags.encoding, defaultExcludes: true });
  if (flags.undo) {
    if (file !== undefined || flags.dryRun || flags.partial)
      throw new UsageError('--undo takes no answer, --dry-run or --partial.');
    return undoLast(input.workspace, flags.json);
  }
  if (file === undefined && process.stdin.isTTY)
    throw new UsageError('Name the file with the answer, or pipe it in.');
  const plan = await withPacker(async ({ packer, fileSystem }) => {
    const { text: answer } = await readText(file ?? '-', fileSystem, flags.encoding);
    return packer.planEdits({ ...input, answer, sent: await readSent(input.workspace) });
  });
  const { changes, refused, unchanged, examples } = plan;
  const isWritten = changes.length > 0 && !flags.dryRun && (refused.length === 0 || flags.partial === true);
  const notices = isWritten ? await withSignalsHeld(() => writeChanges(changes, input.workspace)) : [];
  if (refused.length > 0 || changes.length + unchanged.length === 0) process.exitCode = 1;

  if (flags.json) {
    const files = changes.map(({ path, kind, movedTo, added, removed }) => ({
      path,
      kind,
      movedTo: movedTo?.path,
      added,
      removed,
    }));
    const made = isWritten ? changes.map(({ path }) => path) : [];
    const repair = refused.length > 0 ? repairRequest(refused, made) : undefined;
    const outcome = {
      version: 1,
      written: isWritten,
      changes: files,
      unchanged,
      refused,
      examples,
      repairRequest: repair,
    };
    await write('-', `${JSON.stringify(outcome, undefined, 2)}\n`);
  } else if (isWritten || flags.dryRun)
    await write('-', changes.map((change) => `${describeChange(change, isWritten)}\n`).join(''));
  tell([...refused.flatMap(refusalLines), summaryOf(plan, isWritten, flags.dryRun), ...notices]);
}

/** Gives what the user must know besides. */
async function writeChanges(changes: readonly PlannedChange[], workspace: Workspace): Promise<string[]> {
  const journal = journalOf(
    await writeAll(
      changes.flatMap(({ writes }) => writes),
      DISK_WRITER,
    ),
  );
  await updateSent(workspace, (record) =>
    withApplied(
      record,
      changes.map(({ applied }) => applied),
    ),
  );
  try {
    (await cachedFile('undo', workspace, journalSchema)).write(journal);
    return ['"context-fit apply --undo" takes it back.'];
  } catch (error) {
    return [
      `It cannot be undone with --undo, since the cache folder cannot be written: ${describeError(error)}.`,
    ];
  }
}

async function undoLast(workspace: Workspace, asJson = false): Promise<void> {
  const stored = await cachedFile('undo', workspace, journalSchema);
  const journal = stored.read();
  if (!journal) throw new Error('There is nothing to undo in this folder.');
  const restored = await withSignalsHeld(async () => {
    const paths = await undo(journal, DISK_WRITER);
    stored.remove();
    return paths;
  });
  const lines = restored.map((path) => `restored ${safeName(path)}\n`);
  await write('-', asJson ? `${JSON.stringify({ version: 1, restored }, undefined, 2)}\n` : lines.join(''));
}

function describeChange({ kind, path, movedTo, added, removed }: PlannedChange, isWritten: boolean): string {
  const target = movedTo ? ` to ${safeName(movedTo.path)}` : '';
  return `${isWritten ? VERBS[kind] : `would ${kind}`} ${safeName(path)}${target} (+${added} -${removed})`;
}

function refusalLines(edit: RefusedEdit): string[] {
  const quoted = edit.near.flatMap(({ line, lines }) =>
    lines.map((text, at) => `${String(line + at).padStart(6)}|${text}`),
  );
  // A file's or an answer's escape codes must not reach the terminal.
  return [`Refused: ${describeRefusal(edit)}`, ...quoted].map((line) =>
    line.replace(/[^\P{Cc}\t]/gu, '\uFFFD'),
  );
}

function summaryOf(
  { changes, refused, unchanged, examples }: EditPlan,
  isWritten: boolean,
  isDryRun = false,
): string {
  if (changes.length + refused.length === 0)
    return unchanged.length > 0
      ? `${ALREADY_APPLIED} ${describeExamples(examples)}`.trimEnd()
      : noEditsFound(examples);
  const files = plural(changes.length, 'file');
  const offer =
    changes.length > 0 && !isDryRun ? ` --partial would change ${plural(changes.length, 'other file')}.` : '';
  const outcome = isWritten ? `Changed ${files}.` : `Nothing was written.${offer}`;
  const done = unchanged.length > 0 ? `Already as in the answer: ${unchanged.map(safeName).join(', ')}.` : '';
  return [outcome, done, describeExamples(examples)].filter(Boolean).join(' ');
}
