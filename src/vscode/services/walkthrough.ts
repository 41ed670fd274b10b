import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import { picksOf } from '../../engine/selection/picks';
import { errorMessage } from '../../node/platform/fileSystem';
import { setContextKey } from './contextKeys';
import type { Store } from './state/store';
import type { State } from './state/storedState';

type Step = 'add' | 'task' | 'copy';

/** Just over the five seconds for which the editor itself waits before it loads walkthroughs. */
const MOST_WAIT_MS = 6_000;
const PAUSE_MS = 50;

/** Ticks the steps with context keys, because `onCommand` events miss the commands that an extension runs itself. */
export class Walkthrough {
  private readonly completed = new Set<Step>();
  private readonly id: string;

  constructor({ extension, subscriptions }: vscode.ExtensionContext, store: Store) {
    this.id = `${extension.id}#start`;
    subscriptions.push(store.onDidChange(() => this.completeFrom(store.state)));
    this.completeFrom(store.state);
  }

  complete(step: Step): void {
    if (this.completed.has(step)) return;
    this.completed.add(step);
    setContextKey(`tour.${step}`, true);
  }

  async open(): Promise<void> {
    if (await waitUntilLoaded(`${this.id}#add`)) {
      // A context key that was set before the editor loaded the walkthrough ticks nothing.
      for (const step of this.completed)
        await vscode.commands.executeCommand('welcome.markStepComplete', `${this.id}#${step}`);
    }
    await vscode.commands.executeCommand('workbench.action.openWalkthrough', this.id);
  }

  private completeFrom({ selection, task }: State): void {
    if (!this.completed.has('add') && picksOf(selection).size > 0) this.complete('add');
    if (task.trim() !== '') this.complete('task');
  }
}

/**
 * The editor loads walkthroughs lazily, and on a fresh profile opens its own in place of one that is not loaded
 * yet. Unticking a step starts the loading, and fails with the step's id until the loading is over.
 */
async function waitUntilLoaded(step: string): Promise<boolean> {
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
