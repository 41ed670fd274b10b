import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { picksOf } from '../../engine/selection/picks';
import { EMPTY_SELECTION, type Selection } from '../../engine/selection/selection';
import type { Store } from './state/store';
import { confirmAdded } from './ui/confirmAdded';
import { inform } from './ui/notifications';

const JOB_PROMPTS = ['review', 'bug'] as const;

/** A whole question's worth of picks, such as a branch to review. */
export interface Job {
  /** Such as "the stack trace". */
  readonly name: string;
  /** What it adds, as in "Added …". */
  readonly what: string;
  readonly prompt: (typeof JOB_PROMPTS)[number];
  /** The prompt is added only if there is none, or in place of another job's. */
  readonly yieldsToOwnPrompts?: boolean;
  readonly addTo: (selection: Selection) => Selection;
}

/** The selection outlives the question that it was for, so a job that joins one offers to stand alone. */
export function addJob(store: Store, job: Job): void {
  const { selection, task, prompts = [] } = store.state;
  const alone = job.addTo(EMPTY_SELECTION);
  store.update({ selection: job.addTo(selection), prompts: promptsWith(job, prompts) });
  if (!holdsMore(selection, alone)) return confirmAdded(job.what);

  const keepOnlyThis = (): void =>
    store.replace(
      { selection: alone, task: '', prompts: [job.prompt], mapOnly: false },
      `Kept only ${job.name}`,
      {
        Copy: 'contextFit.copy',
      },
    );
  const earlier = task.trim() === '' ? 'selection is' : 'selection and task are';
  inform(`Added ${job.what}. Your earlier ${earlier} still there.`, {
    'Copy Only This': () => {
      keepOnlyThis();
      void vscode.commands.executeCommand('contextFit.copy');
    },
    'Only This': keepOnlyThis,
    'Copy All': 'contextFit.copy',
  });
}

export function promptsWith(
  { prompt, yieldsToOwnPrompts }: Pick<Job, 'prompt' | 'yieldsToOwnPrompts'>,
  chosen: readonly string[],
): readonly string[] {
  const isOfJob = (id: string): boolean => JOB_PROMPTS.some((other) => other === id);
  if (yieldsToOwnPrompts && chosen.length > 0 && !chosen.some(isOfJob)) return chosen;
  return [...new Set([...chosen.map((id) => (isOfJob(id) ? prompt : id)), prompt])];
}

function holdsMore(selection: Selection, alone: Selection): boolean {
  for (const uri of picksOf(selection)) {
    const [rule, own] = [selection[uri], alone[uri]];
    if (rule?.state === 'unticked' || rule?.state === 'removed') continue;
    if (!own?.picked || !isDeepStrictEqual(rule?.origin, own.origin)) return true;
  }
  return false;
}
