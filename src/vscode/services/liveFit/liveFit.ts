import * as vscode from 'vscode';
import { picksOf } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import type { Packer, PackRequest } from '../../../node/packer/packer';
import { errorMessage } from '../../../node/platform/fileSystem';
import type { Progress } from '../../../node/platform/yieldToEventLoop';
import { PackRequests } from '../packing/packRequests';
import { Configuration } from '../settings/configuration';
import type { Store } from '../state/store';
import { newlyWatched } from './changeFilter';
import type { Fit } from './fit';

export interface FitStatus {
  /** The result of the last count that finished; absent while nothing is selected. */
  readonly fit?: Fit;
  readonly counting: boolean;
  /** The user cancelled the last count. Until the next `refresh`, edits start no new one. */
  readonly cancelled?: boolean;
  /** The message of the error that ended the last count. */
  readonly failure?: string;
  /** The count has taken long enough to offer Cancel. A quick one shows no progress, so typing causes no flicker. */
  readonly slow?: boolean;
  readonly progress?: Progress;
  /** A preliminary fit after files were added: all the rows, with the tokens that are known so far. */
  readonly partial?: Fit;
}

const EDIT_DELAY_MS = 100;
const SLOW_MS = 1_000;
const PARTIAL_INTERVAL_MS = 1_000;
/** Drawing a partial fit takes from the count, so one of many files is drawn less often. */
const PARTIAL_FILES_PER_MS = 15;
/** If the cache takes longer than this, as on a slow disk, the rows are shown without waiting for it. */
const CACHED_WAIT_MS = 3_000;
/** Fewer files are counted too quickly for a partial fit to be of use. */
const MANY_FILES = 500;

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

  /** The result of the count that is under way; undefined if it fails or takes longer than `maxMs`. */
  nextFit(maxMs: number): Promise<Fit | undefined> {
    return new Promise((resolve) => {
      const finish = (fit?: Fit): void => {
        clearTimeout(timer);
        listener.dispose();
        resolve(fit);
      };
      const finishIfCounted = ({ counting, cancelled, failure, fit }: FitStatus): void => {
        if (!counting) finish(cancelled || failure !== undefined ? undefined : fit);
      };
      const timer = setTimeout(finish, maxMs);
      const listener = this.onDidChange(finishIfCounted);
      finishIfCounted(this.current);
    });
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
  refreshSoon({ isEdit = true } = {}): void {
    if (isEdit) this.edits++;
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
      status = { fit: await this.overview(this.requests.current(), signal), counting: false };
    } catch (error) {
      if (!signal.aborted) this.log.error('Counting failed.', error);
      status = { fit, counting: false, failure: `Counting failed: ${errorMessage(error)}` };
    }
    if (signal.aborted) return;
    this.running = undefined;
    this.publish(status);
    if (this.outdated) this.schedule();
  }

  /** Asks the packer for an overview, and publishes progress and partial fits while it works. */
  private async overview(request: PackRequest, signal: AbortSignal): Promise<Fit> {
    const { fit, partial: lastPartial } = this.current;
    const shownFiles = (lastPartial ?? fit)?.report.files.length ?? 0;
    let [isOver, slow] = [false, false];
    let progress: Progress | undefined;
    let partialTimer: NodeJS.Timeout | undefined;

    const update = (change: Partial<FitStatus>): void => {
      if (!isOver && !signal.aborted) this.publish({ ...this.current, ...change });
    };
    const onProgress = (latest: Progress): void => {
      progress = latest.done < latest.total ? latest : undefined;
      if (slow) update({ progress });
    };
    const showPartial = async (fewestFiles: number, unlessCached = false): Promise<void> => {
      // Any error here also fails the overview, which reports it.
      const partial = await this.packer
        .partialOverview({ ...request, unlessCached }, { signal })
        .catch(() => undefined);
      if (!partial || isOver) return;
      if (!partial.pending)
        return void (partialTimer = setTimeout(() => void showPartial(fewestFiles), CACHED_WAIT_MS));
      const newFiles = partial.pending.length - shownFiles;
      // A few more files are no reason to blank the figures of all the others.
      if (shownFiles > 0 && newFiles < MANY_FILES) return;
      if (newFiles >= fewestFiles) update({ partial: { ...partial, request } });
      const isUnread = partial.pending.some(({ tokens }) => tokens === undefined);
      if (isUnread)
        showPartialLater(Math.max(PARTIAL_INTERVAL_MS, partial.pending.length / PARTIAL_FILES_PER_MS));
    };
    // Without progress no file is being read, so the rows would be the same.
    const showPartialLater = (ms: number): void => {
      partialTimer = setTimeout(() => (progress ? void showPartial(0) : showPartialLater(ms)), ms);
    };

    const slowTimer = setTimeout(() => update({ slow: (slow = true), progress }), SLOW_MS);
    try {
      if (lastPartial || hasNewPicks(request.selection, fit?.request.selection))
        void showPartial(MANY_FILES, !lastPartial);
      return { ...(await this.packer.overview(request, { signal, onProgress })), request };
    } finally {
      isOver = true;
      clearTimeout(slowTimer);
      clearTimeout(partialTimer);
    }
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
  return (
    picksOf(selection) !== picksOf(before) && [...picksOf(selection)].some((uri) => !before[uri]?.picked)
  );
}
