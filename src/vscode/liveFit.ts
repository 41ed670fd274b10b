import * as vscode from 'vscode';
import { pickedUris, type Selection } from '../engine/selection/selection';
import { errorMessage } from '../node/fileSystem';
import type { Overview, Packer, PackRequest, Progress } from '../node/request';
import { packRequest } from './packRequest';
import { onDidChangeSettings } from './settings/configuration';
import type { Store } from './state/store';
import { newlyWatched } from './workspace/relevance';

/** An overview, with the request that it answers. */
export interface Fit extends Overview {
  readonly request: PackRequest;
}

export interface FitStatus {
  /** The last known; absent while nothing is selected. */
  readonly fit?: Fit;
  readonly counting: boolean;
  /** How far a count has come, once it has taken a while. */
  readonly progress?: Progress;
  /** Why the last count broke off. */
  readonly failure?: string;
}

const EDIT_DELAY_MS = 200;
const PROGRESS_INTERVAL_MS = 400;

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
    if (pickedUris(this.store.state.selection).length === 0) this.publish({ counting: false });
    else void this.count();
  }

  /** Gathers a burst of edits. It lets a running count finish, or a busy log file would starve the views. */
  refreshSoon(): void {
    this.edits++;
    this.outdated = true;
    if (!this.running) this.schedule();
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
    const onProgress = this.progressListener(running);
    this.publish({ fit: this.current.fit, counting: true });
    let status: FitStatus;
    try {
      const request = packRequest(this.store.state);
      status = {
        fit: { ...(await this.packer.overview(request, { signal, onProgress })), request },
        counting: false,
      };
    } catch (error) {
      if (!signal.aborted) this.log.error('Counting failed.', error);
      status = { fit: this.current.fit, counting: false, failure: `Counting failed: ${errorMessage(error)}` };
    }
    if (signal.aborted) return;
    this.running = undefined;
    this.publish(status);
    if (this.outdated) this.schedule();
  }

  /** Publishes the latest progress now and then, so quick counts show none. */
  private progressListener(count: AbortController): (progress: Progress) => void {
    let latest: Progress;
    let timer: NodeJS.Timeout | undefined;
    return (progress) => {
      latest = progress;
      timer ??= setTimeout(() => {
        timer = undefined;
        if (this.running !== count) return;
        this.publish({ ...this.current, progress: latest.done < latest.total ? latest : undefined });
      }, PROGRESS_INTERVAL_MS);
    };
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
