import * as vscode from 'vscode';
import { picksOf } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import type { Packer } from '../../../node/packer/packer';
import { errorMessage } from '../../../node/platform/fileSystem';
import { PackRequests } from '../packing/packRequests';
import { Configuration } from '../settings/configuration';
import type { Store } from '../state/store';
import { newlyWatched } from './changeFilter';
import { type CountProgress, countWithProgress } from './countProgress';
import type { Fit } from './fit';

export interface FitStatus extends CountProgress {
  /** The result of the last count that finished; absent while nothing is selected. */
  readonly fit?: Fit;
  readonly counting: boolean;
  /** The user cancelled the last count. Until the next `refresh`, edits start no new one. */
  readonly cancelled?: boolean;
  /** The message of the error that ended the last count. */
  readonly failure?: string;
}

const EDIT_DELAY_MS = 100;

/** Keeps the fit of the stored selection up to date, for every view to show. A "count" is one such refit. */
export class LiveFit implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<FitStatus>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;
  private current: FitStatus = { counting: false };
  private selection: Selection;
  private running?: AbortController;
  private timer?: NodeJS.Timeout;
  private outdated = false;
  private edits = 0;

  constructor(
    private readonly packer: Packer,
    private readonly requests: PackRequests,
    private readonly store: Store,
    configuration: Configuration,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.selection = store.state.selection;
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      store.onDidChange((change) => {
        if (change.selection) this.onSelectionChange(change.selection);
        else if (change.sortBy === undefined) this.refresh();
      }),
      configuration.onDidChange(() => this.refresh()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.refresh()),
    );
    this.refresh();
  }

  get status(): FitStatus {
    return this.current;
  }

  /** Rises with each edit that touches the selection, typed or on disk. */
  get revision(): number {
    return this.edits;
  }

  /** Counts now, in place of any count under way. */
  refresh(): void {
    this.stop();
    if (picksOf(this.store.state.selection).size === 0) this.publish({ counting: false });
    else void this.count();
  }

  /** Counts after a burst of edits. A running count finishes first, or a busy log file would starve the views. */
  refreshSoon(): void {
    this.edits++;
    this.outdated = true;
    if (!this.running && !this.current.cancelled) this.schedule();
  }

  /** The worker keeps what it has read, so the next count resumes from there. */
  cancel(): void {
    if (!this.running) return;
    this.stop();
    const { fit, partial } = this.current;
    this.publish({ fit, partial, counting: false, cancelled: true });
  }

  dispose(): void {
    this.stop();
    this.subscriptions.dispose();
  }

  private onSelectionChange(selection: Selection): void {
    // These places were not watched while they were unselected, so the packer's listings of them may be stale.
    const unwatched = newlyWatched(this.selection, selection);
    if (unwatched.length > 0) this.packer.notify(unwatched.map((uri) => ({ uri, kind: 'created' })));
    this.selection = selection;
    this.refresh();
  }

  private async count(): Promise<void> {
    const running = (this.running = new AbortController());
    const { signal } = running;
    const { fit, partial } = this.current;
    this.publish({ fit, partial, counting: true });
    let status: FitStatus;
    try {
      const request = this.requests.current();
      const onUpdate = (update: CountProgress): void => this.publish({ ...this.current, ...update });
      const wantsPartial = partial !== undefined || hasNewPicks(request.selection, fit?.request.selection);
      const shownFiles = (partial ?? fit)?.report.files.length ?? 0;
      const options = { signal, wantsPartial, shownFiles, onUpdate };
      status = { fit: await countWithProgress(this.packer, request, options), counting: false };
    } catch (error) {
      if (!signal.aborted) this.log.error('Counting failed.', error);
      status = { fit, counting: false, failure: `Counting failed: ${errorMessage(error)}` };
    }
    if (signal.aborted) return;
    this.running = undefined;
    this.publish(status);
    if (this.outdated) this.schedule();
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => this.refresh(), EDIT_DELAY_MS);
  }

  private stop(): void {
    this.running?.abort();
    clearTimeout(this.timer);
    this.running = this.timer = undefined;
    this.outdated = false;
  }

  private publish(status: FitStatus): void {
    this.current = status;
    this.changed.fire(status);
  }
}

function hasNewPicks(selection: Selection, before: Selection = {}): boolean {
  return selection !== before && [...picksOf(selection)].some((uri) => !before[uri]?.picked);
}
