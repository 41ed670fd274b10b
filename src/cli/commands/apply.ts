import type { Command } from 'commander';
import { describeRefusal, type RefusedEdit } from '../../engine/edits/repairRequest';
import { ALREADY_APPLIED, describeExamples, noEditsFound } from '../../engine/edits/wording';
import { plural } from '../../engine/model/numbers';
import { safeName } from '../../engine/render/layout';
import { journalSchema, undo } from '../../node/edits/undoJournal';
import { DISK_WRITER } from '../../node/edits/writeAll';
import type { ApplyResult } from '../../node/library/api';
import { applyAnswer } from '../../node/library/applyAnswer';
import { describeError } from '../../node/platform/fileSystem';
import type { Workspace } from '../../node/sources/source';
import { cachedFile } from '../../node/library/remembered';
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
  const { result, undoError } = await withPacker(async ({ packer, fileSystem }) => {
    const { text: answer } = await readText(file ?? '-', fileSystem, flags.encoding);
    return applyAnswer(input, { ...flags, answer }, { packer, writer: DISK_WRITER, guard: withSignalsHeld });
  });
  const { written, changes, refused, unchanged } = result;
  if (refused.length > 0 || changes.length + unchanged.length === 0) process.exitCode = 1;
  if (flags.json) await write('-', `${JSON.stringify(result, undefined, 2)}\n`);
  else if (written || flags.dryRun)
    await write('-', changes.map((change) => `${describeChange(change, written)}\n`).join(''));
  const howToUndo = undoError
    ? `It cannot be undone with --undo, since the cache folder cannot be written: ${describeError(undoError)}.`
    : '"context-fit apply --undo" takes it back.';
  tell([
    ...refused.flatMap(refusalLines),
    summaryOf(result, written, flags.dryRun),
    ...(written ? [howToUndo] : []),
  ]);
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

function describeChange(
  { kind, path, movedTo, added, removed }: ApplyResult['changes'][number],
  isWritten: boolean,
): string {
  const target = movedTo ? ` to ${safeName(movedTo)}` : '';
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
  { changes, refused, unchanged, examples }: ApplyResult,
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
