import type { BudgetAction, FromBudgetView, ToBudgetView } from '../budgetMessages';
import { actionButtons, cancelledBanner, mapOnlyBanner, pickers, problemNotice, taskHint } from './controls';
import { conversationPanel } from './conversation';
import { largestFiles } from './largestFiles';
import { secretList } from './secretList';
import { taskBox } from './taskBox';
import { usage } from './usage';

const host = acquireVsCodeApi();

const task = taskBox({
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
  largestFiles(openFile),
];

window.addEventListener('message', ({ data }: MessageEvent<ToBudgetView>) => {
  for (const component of components) component.update(data.state);
  // Nothing is shown before the first state, so the view never flashes empty figures.
  if (!task.root.isConnected) document.body.append(...components.map((component) => component.root));
});

post({ type: 'ready' });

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
