// The walkthrough. Its `onCommand` events miss commands that an extension runs itself, so context keys tick it.
import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { picksOf } from '../../engine/selection/picks';
import { errorMessage } from '../../node/platform/fileSystem';
import type { Store } from './state/store';

type Step = 'add' | 'task' | 'copy';

/** The editor gives up on what delays a walkthrough after five seconds. */
const MOST_WAIT_MS = 6_000;
const PAUSE_MS = 50;

const done = new Set<Step>();

export function tickStep(step: Step): void {
  if (done.has(step)) return;
  done.add(step);
  void vscode.commands.executeCommand('setContext', `contextFit.tour.${step}`, true);
}

export function followTour(store: Store): vscode.Disposable {
  function look(): void {
    if (!done.has('add') && picksOf(store.state.selection).size > 0) tickStep('add');
    if (store.state.task.trim() !== '') tickStep('task');
  }
  look();
  return store.onDidChange(look);
}

export async function openTour(id: string): Promise<void> {
  if (await untilKnown(`${id}#add`)) {
    // A key that was true before the editor read the walkthrough ticks nothing.
    for (const step of done)
      await vscode.commands.executeCommand('welcome.markStepComplete', `${id}#${step}`);
  }
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', id);
}

/**
 * The editor reads walkthroughs only when one is first needed, and on a fresh profile shows its own in place of
 * one that it has not read yet. Unticking a step starts the reading, and fails with the step's id until it is over.
 */
async function untilKnown(step: string): Promise<boolean> {
  for (const deadline = Date.now() + MOST_WAIT_MS; Date.now() < deadline; await setTimeout(PAUSE_MS)) {
    try {
      await vscode.commands.executeCommand('welcome.markStepIncomplete', step);
      return true;
    } catch (error) {
      if (!errorMessage(error).includes(step)) break;
    }
  }
  return false;
}
