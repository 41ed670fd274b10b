import type { BudgetState } from '../budgetMessages';
import { element, type Component } from '../dom';

/** Each edit that is sent causes a repack, so edits wait for a pause in the typing. */
const DEBOUNCE_MS = 300;

interface TaskBox extends Component<BudgetState> {
  /** Sends a pending edit at once. */
  readonly flush: () => void;
}

interface TaskListeners {
  /** At each keystroke: the page may be destroyed before the pause comes. */
  readonly onDraft: (task: string) => void;
  readonly onEdit: (task: string) => void;
  readonly onSubmit: () => void;
}

export function taskBox(listeners: TaskListeners): TaskBox {
  const box = element('textarea', {
    class: 'task',
    rows: '2',
    placeholder: 'Task (optional)',
    'aria-label': 'Task',
    'aria-keyshortcuts': 'Control+Enter Meta+Enter',
  });
  let sync: TaskSync = { host: '', inFlight: [] };
  let debounceTimer: number | undefined;

  function flush(): void {
    if (debounceTimer === undefined) return;
    clearTimeout(debounceTimer);
    debounceTimer = undefined;
    const sent = sendTask(sync, box.value);
    if (!sent) return;
    sync = sent;
    listeners.onEdit(box.value);
  }

  box.addEventListener('input', () => {
    listeners.onDraft(box.value);
    clearTimeout(debounceTimer);
    debounceTimer = setTimeout(flush, DEBOUNCE_MS);
  });
  box.addEventListener('blur', flush);
  box.addEventListener('keydown', (event) => {
    // A keybinding such as Copy's may follow, and must see all that was typed.
    if (event.altKey || event.ctrlKey || event.metaKey) flush();
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
    event.preventDefault();
    // The webview would pass the key on to the workbench's keybindings.
    event.stopPropagation();
    if (!event.repeat) listeners.onSubmit();
  });

  return {
    root: box,
    flush,
    update({ task }) {
      const received = receiveTask(sync, task);
      sync = received.sync;
      // Typing that has not been sent yet is newer than the extension host's task.
      if (received.changedByHost && debounceTimer === undefined) box.value = task;
    },
  };
}

/** What the task box knows of the extension host's copy of the task, which lags behind the typing. */
export interface TaskSync {
  /** The task in the host's last state. */
  readonly host: string;
  /** Edits that were sent and have not come back in a state yet, oldest first. */
  readonly inFlight: readonly string[];
}

/** Tells an echo of the box's own edit, which is ignored, from a change by a command such as Set Task. */
export function receiveTask(sync: TaskSync, task: string): { sync: TaskSync; changedByHost: boolean } {
  if (task === sync.host) return { sync, changedByHost: false };
  const echo = sync.inFlight.indexOf(task);
  const inFlight = echo === -1 ? [] : sync.inFlight.slice(echo + 1);
  return { sync: { host: task, inFlight }, changedByHost: echo === -1 };
}

/** The state after sending `text`; undefined if the host already has it or is about to. */
export function sendTask(sync: TaskSync, text: string): TaskSync | undefined {
  if (text === (sync.inFlight.at(-1) ?? sync.host)) return undefined;
  return { host: sync.host, inFlight: [...sync.inFlight, text] };
}
