import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { prepareForChanges } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import { setContextKey } from '../contextKeys';
import { type Buttons, inform, warn } from '../ui/notifications';
import { SelectionPacker } from './packedSelection';
import { loadState, saveState, type State } from './storedState';
import { stateAfterUndo, type Step } from './undo';

const MOST_UNDO_STEPS = 20;

/** The one owner of the selection and the task. Every change is saved and announced. */
export class Store {
  private readonly changed = new vscode.EventEmitter<Partial<State>>();
  /** Fires with the fields that changed. */
  readonly onDidChange = this.changed.event;
  private current: State;
  private steps: readonly Step[] = [];
  private readonly packer = new SelectionPacker();

  constructor(
    private readonly storage: vscode.Memento,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const { state, problem } = loadState(storage);
    this.current = state;
    this.prepare(state.selection);
    if (problem !== undefined) {
      log.warn(problem);
      warn(problem);
    }
  }

  get state(): State {
    return this.current;
  }

  update(change: Partial<State>): void {
    const state = (this.current = { ...this.current, ...change });
    saveState(this.storage, state, () => state === this.current, this.packer).then(
      undefined,
      (error: unknown) => {
        this.log.error('The selection could not be saved.', error);
      },
    );
    if (change.selection) this.prepare(change.selection);
    this.changed.fire(change);
  }

  editSelection(edit: (selection: Selection) => Selection): void {
    this.update({ selection: edit(this.current.selection) });
  }

  /** An update that can be undone. It shows `what`, such as "Cleared the selection", with an Undo button. */
  replace(change: Partial<State>, what: string, buttons?: Buttons): void {
    const before = this.current;
    this.update(change);
    const step = { before, after: this.current };
    if (isDeepStrictEqual(before, step.after)) return inform(`${what}.`, buttons);
    this.setSteps([...this.steps, step].slice(-MOST_UNDO_STEPS));
    inform(`${what}.`, { ...buttons, Undo: () => this.undo(step) });
  }

  undo(step = this.steps.at(-1)): void {
    if (!step || !this.steps.includes(step)) return inform('There is nothing to undo.');
    this.setSteps(this.steps.filter((other) => other !== step));
    this.update(stateAfterUndo(step, this.current));
  }

  private prepare(selection: Selection): void {
    void prepareForChanges(selection, setImmediate, () => selection === this.current.selection);
  }

  private setSteps(steps: readonly Step[]): void {
    this.steps = steps;
    setContextKey('canUndo', steps.length > 0);
  }
}
