import * as vscode from 'vscode';
import type { Selection } from '../../engine/selection/selection';
import { warn } from '../notifications';
import { loadState, saveState, type State } from './storedState';

/** The one owner of the selection and the task. Every change is saved and announced. */
export class Store implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Partial<State>>();
  /** Carries the fields that changed. */
  readonly onDidChange = this.changed.event;
  private current: State;

  constructor(
    private readonly storage: vscode.Memento,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const { state, problem } = loadState(storage);
    this.current = state;
    if (problem !== undefined) {
      log.warn(problem);
      warn(problem);
    }
  }

  get state(): State {
    return this.current;
  }

  update(change: Partial<State>): void {
    this.current = { ...this.current, ...change };
    saveState(this.storage, this.current).then(undefined, (error: unknown) => {
      this.log.error('The selection could not be saved.', error);
    });
    this.changed.fire(change);
  }

  editSelection(edit: (selection: Selection) => Selection): void {
    this.update({ selection: edit(this.current.selection) });
  }

  dispose(): void {
    this.changed.dispose();
  }
}
