import type { BudgetAction, FromBudgetView, ToBudgetView } from '../budgetMessages';
import { actionButtons, cancelledBanner, mapOnlyBanner, pickers, problemNotice, taskHint } from './controls';
import { conversationPanel } from './conversation';
import { largestFiles } from './largestFiles';
import { secretList } from './secretList';
import { taskBox } from './taskBox';
import { usage } from './usage';

const host = acquireVsCodeApi();

const task = taskBox({
  onDraft: (text) => post({ type: 'draftTask', task: text }),
  onEdit: (text) => post({ type: 'setTask', task: text }),
  onSubmit: () => postAction('copy'),
});

const secrets = secretList({
  onReveal: ({ uri, line }) => post({ type: 'revealSecret', uri, line }),
  onToggle: ({ uri, id, allowed }) => post({ type: 'setSecretAllowed', uri, id, allowed: !allowed }),
  onShowAll: () => postAction('reviewSecrets'),
});

const components = [
  pickers(postAction),
  usage(() => postAction('cancelCount')),
  cancelledBanner(postAction),
  mapOnlyBanner(() => postAction('toggleMapOnly')),
  problemNotice(),
  task,
  actionButtons(postAction),
  taskHint(),
  conversationPanel(postAction),
  secrets,
  largestFiles(openFile, () => postAction('showCutFiles')),
];

window.addEventListener('message', ({ data }: MessageEvent<ToBudgetView>) => {
  for (const component of components) component.update(data.state);
  // Nothing is shown before the first state, so the view never flashes empty figures.
  if (!task.root.isConnected) document.body.append(...components.map((component) => component.root));
});

// A page that is being laid out or hidden has no width.
const narrow = matchMedia('(0 < width < 240px)');
const wide = matchMedia('(width >= 240px)');
for (const query of [narrow, wide]) query.addEventListener('change', postWidth);
postWidth();
post({ type: 'ready' });

function postWidth(): void {
  if (narrow.matches || wide.matches) post({ type: 'setNarrow', isNarrow: narrow.matches });
}

function postAction(action: BudgetAction): void {
  task.flush();
  post({ type: 'action', action });
}

function openFile(uri: string): void {
  task.flush();
  post({ type: 'openFile', uri });
}

function post(message: FromBudgetView): void {
  host.postMessage(message);
}
