import type { BudgetAction, FromBudgetView, ToBudgetView } from '../budgetMessages';
import { actionButtons, choices } from './controls';
import { largestFiles } from './largestFiles';
import { cancelledBanner, hint, mapOnlyBanner, notice } from './notices';
import { secretList } from './secretList';
import { taskBox } from './taskBox';
import { usage } from './usage';

const host = acquireVsCodeApi();

const task = taskBox({
  onEdit: (text) => post({ type: 'setTask', task: text }),
  onSubmit: () => act('copy'),
});

const secrets = secretList({
  onReveal: ({ uri, line }) => post({ type: 'revealSecret', uri, line }),
  onToggle: ({ uri, id, allowed }) => post({ type: 'setSecretAllowed', uri, id, allowed: !allowed }),
  onShowAll: () => act('reviewSecrets'),
});

const parts = [
  choices(act),
  usage(() => act('cancelCount')),
  cancelledBanner(act),
  mapOnlyBanner(() => act('toggleMapOnly')),
  notice(),
  task,
  actionButtons(act),
  hint(),
  secrets,
  largestFiles(openFile),
];

window.addEventListener('message', ({ data }: MessageEvent<ToBudgetView>) => {
  for (const part of parts) part.update(data.state);
  // Nothing is shown before the first state, so the view never flashes empty figures.
  if (!task.root.isConnected) document.body.append(...parts.map((part) => part.root));
});

post({ type: 'ready' });

function act(action: BudgetAction): void {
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
