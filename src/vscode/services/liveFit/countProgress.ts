import type { Packer, PackRequest } from '../../../node/packer/packer';
import type { Progress } from '../../../node/platform/yieldToEventLoop';
import type { Fit } from './fit';

/** What the views show of a running count. A quick count shows none of it, so typing causes no flicker. */
export interface CountProgress {
  /** The count has taken long enough to offer Cancel. */
  readonly slow?: boolean;
  readonly progress?: Progress;
  /** A preliminary fit after files were added: all the rows, with the tokens that are known so far. */
  readonly partial?: Fit;
}

interface CountOptions {
  readonly signal: AbortSignal;
  readonly wantsPartial: boolean;
  /** How many files the views have figures for. */
  readonly shownFiles: number;
  /** Gets the fields that changed, and nothing once the count is over or aborted. */
  readonly onUpdate: (update: CountProgress) => void;
}

const SLOW_MS = 1_000;
const PARTIAL_INTERVAL_MS = 1_000;
/** Fewer files are counted too quickly for a partial fit to be of use. */
const MANY_FILES = 500;

/** Asks the packer for an overview, and reports progress and partial results while it works. */
export async function countWithProgress(
  packer: Packer,
  request: PackRequest,
  { signal, wantsPartial, shownFiles, onUpdate }: CountOptions,
): Promise<Fit> {
  let [isOver, slow] = [false, false];
  let progress: Progress | undefined;
  let partialTimer: NodeJS.Timeout | undefined;

  function publish(update: CountProgress): void {
    if (!isOver && !signal.aborted) onUpdate(update);
  }

  async function showPartial(fewestFiles: number): Promise<void> {
    // Any error here also fails the overview, which reports it.
    const partial = await packer.partialOverview(request, { signal }).catch(() => undefined);
    if (!partial?.pending || isOver) return;
    const newFiles = partial.pending.length - shownFiles;
    // A few more files are no reason to blank the figures of all the others.
    if (shownFiles > 0 && newFiles < MANY_FILES) return;
    if (newFiles >= fewestFiles) publish({ partial: { ...partial, request } });
    const isUnread = partial.pending.some(({ tokens }) => tokens === undefined);
    if (isUnread) partialTimer = setTimeout(() => void showPartial(0), PARTIAL_INTERVAL_MS);
  }

  function onProgress(latest: Progress): void {
    progress = latest.done < latest.total ? latest : undefined;
    if (slow) publish({ progress });
  }

  const slowTimer = setTimeout(() => publish({ slow: (slow = true), progress }), SLOW_MS);
  try {
    if (wantsPartial) await showPartial(MANY_FILES);
    return { ...(await packer.overview(request, { signal, onProgress })), request };
  } finally {
    isOver = true;
    clearTimeout(slowTimer);
    clearTimeout(partialTimer);
  }
}
