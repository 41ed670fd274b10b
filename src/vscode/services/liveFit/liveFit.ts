import * as vscode from 'vscode';
import { picksOf } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import type { Overview, Packer, PackRequest } from '../../../node/packer/packer';
import { errorMessage } from '../../../node/platform/fileSystem';
import { packRequest } from '../packing/packRequests';
import { onDidChangeSettings } from '../settings/configuration';
import type { Store } from '../state/store';
import { type CountNews, countWithNews } from './countProgress';
import { newlyWatched } from './relevance';

/** An overview, with the request that it answers. */
export interface Fit extends Overview {
  readonly request: PackRequest;
}

export interface FitStatus extends CountNews {
  /** The last known; absent while nothing is selected. */
  readonly fit?: Fit;
  readonly counting: boolean;
  /** The user stopped the last count. Edits start no other. */
  readonly cancelled?: boolean;
  /** Why the last count broke off. */
  readonly failure?: string;
}

const EDIT_DELAY_MS = 100;

/** Keeps one overview of the stored selection up to date, for every view to show. */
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
    private readonly store: Store,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.selection = store.state.selection;
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      store.onDidChange((change) => {
        if (change.selection) this.follow(change.selection);
        else if (change.sortBy === undefined) this.refresh();
      }),
      onDidChangeSettings(() => this.refresh()),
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

  /** Gathers a burst of edits. It lets a running count finish, or a busy log file would starve the views. */
  refreshSoon(): void {
    this.edits++;
    this.outdated = true;
    if (!this.running && !this.current.cancelled) this.schedule();
  }

  /** What was read stays with the worker, so the next count goes on from there. */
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

  private follow(selection: Selection): void {
    // Nobody watched these while they were out, so what the packer remembers of them may be stale.
    const returning = newlyWatched(this.selection, selection);
    if (returning.length > 0) this.packer.notify(returning.map((uri) => ({ uri, kind: 'created' })));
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
      const request = packRequest(this.store.state);
      const onNews = (news: CountNews): void => this.publish({ ...this.current, ...news });
      const fillsIn = partial !== undefined || hasNewPicks(request.selection, fit?.request.selection);
      const shownFiles = (partial ?? fit)?.report.files.length ?? 0;
      const options = { signal, fillsIn, shownFiles, onNews };
      status = { fit: await countWithNews(this.packer, request, options), counting: false };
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
