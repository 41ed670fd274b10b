import type { Packer, PackRequest } from '../../../node/packer/packer';
import type { Progress } from '../../../node/platform/yieldToEventLoop';
import type { Fit } from './liveFit';

/** What the views show of a count under way. A quick count has none of it, so that typing makes no flicker. */
export interface CountNews {
  /** It has taken long enough to offer Cancel. */
  readonly slow?: boolean;
  readonly progress?: Progress;
  /** The rows of a selection with new picks, with the tokens that are known. */
  readonly partial?: Fit;
}

interface CountOptions {
  readonly signal: AbortSignal;
  /** Whether `partial` is wanted. */
  readonly fillsIn: boolean;
  /** How many files the views have figures for. */
  readonly shownFiles: number;
  /** Gets the fields that changed, and nothing once the count is over or aborted. */
  readonly onNews: (news: CountNews) => void;
}

const SLOW_MS = 1_000;
const FILL_INTERVAL_MS = 1_000;
/** Fewer are counted before one could look at their rows. */
const MANY_FILES = 500;

export async function countWithNews(
  packer: Packer,
  request: PackRequest,
  { signal, fillsIn, shownFiles, onNews }: CountOptions,
): Promise<Fit> {
  let [isOver, slow] = [false, false];
  let progress: Progress | undefined;
  let filling: NodeJS.Timeout | undefined;

  function tell(news: CountNews): void {
    if (!isOver && !signal.aborted) onNews(news);
  }

  async function fill(fewestFiles: number): Promise<void> {
    // Whatever is wrong, the overview meets it too, and says it.
    const partial = await packer.soFar(request, { signal }).catch(() => undefined);
    if (!partial?.pending || isOver) return;
    const newFiles = partial.pending.length - shownFiles;
    // A few more files are no reason to blank the figures of all the others.
    if (shownFiles > 0 && newFiles < MANY_FILES) return;
    if (newFiles >= fewestFiles) tell({ partial: { ...partial, request } });
    const isUnread = partial.pending.some(({ tokens }) => tokens === undefined);
    if (isUnread) filling = setTimeout(() => void fill(0), FILL_INTERVAL_MS);
  }

  function onProgress(latest: Progress): void {
    progress = latest.done < latest.total ? latest : undefined;
    if (slow) tell({ progress });
  }

  const waiting = setTimeout(() => tell({ slow: (slow = true), progress }), SLOW_MS);
  try {
    if (fillsIn) await fill(MANY_FILES);
    return { ...(await packer.overview(request, { signal, onProgress })), request };
  } finally {
    isOver = true;
    clearTimeout(waiting);
    clearTimeout(filling);
  }
}
