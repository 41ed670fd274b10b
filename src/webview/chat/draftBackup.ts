// A copy of the last edit in the browser tab. A message that is on its way at a reload or a network cut is lost.
import type { DraftEdit } from '../chatMessages';

const KEY = 'contextFit.draft.1';

export function backUpDraft(edit: DraftEdit): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(edit));
  } catch {
    // Storage is blocked or full, which leaves the extension host's copy.
  }
}

export function backedUpDraft(): DraftEdit | undefined {
  try {
    return (JSON.parse(sessionStorage.getItem(KEY) ?? 'null') as DraftEdit | null) ?? undefined;
  } catch {
    return undefined;
  }
}
