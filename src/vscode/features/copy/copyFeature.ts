import * as vscode from 'vscode';
import type { Problem } from '../../../engine/model/report';
import { add } from '../../../engine/selection/selection';
import type { Packer, PackRequest } from '../../../node/packer/packer';
import { UNTRUSTED } from '../../../node/platform/repository';
import type { Commands } from '../../commands';
import type { Core } from '../../feature';
import type { LiveFit } from '../../services/liveFit/liveFit';
import { packRequest } from '../../services/packing/packRequests';
import { confirmPack, freshPack, requirePicks } from '../../services/packOutput';
import { allowancesOf } from '../../services/secretFindings';
import type { Store } from '../../services/state/store';
import { type Buttons, warn } from '../../services/ui/notifications';
import { describePack, withRedactions } from '../../services/ui/wording';
import { tickStep } from '../../services/walkthrough';
import { clickedUris } from '../../services/workspace/editorUris';

export function copyCommands(packer: Packer, store: Store, live: LiveFit): Commands {
  return {
    'contextFit.copy': async (clicked: unknown, selected: unknown) => {
      if (clicked instanceof vscode.Uri) {
        // The stored task belongs to the stored selection, so both stay out.
        const uris = clickedUris(clicked, selected);
        await copyPack({ packer, live }, () =>
          packRequest({ selection: add(allowancesOf(store.state.selection), uris) }),
        );
      } else if (requirePicks(store.state.selection)) {
        // A message with a button is shown in full; without one, its end is cut off, and the task with it.
        await copyPack({ packer, live }, () => packRequest(store.state), { Preview: 'contextFit.preview' });
        // The pack may have met a change that no watcher reported.
        if (live.status.cancelled) live.refresh();
        else live.refreshSoon();
      }
    },
  };
}

/** Packs any request afresh, copies the text and says what it holds; or says why there is none. */
async function copyPack(
  { packer, live }: Pick<Core, 'packer' | 'live'>,
  currentRequest: () => PackRequest,
  buttons?: Buttons,
): Promise<void> {
  const { text, report, problem, request } = await freshPack(packer, live, currentRequest);
  if (problem) return warn(`Nothing was copied. ${problem.message}`, remedyFor(problem));
  await vscode.env.clipboard.writeText(text);
  tickStep('copy');
  confirmPack(withRedactions(`Copied ${describePack(report, request.settings.task)}.`, report), buttons);
}

export function remedyFor({ kind, message }: Problem): Buttons {
  if (message === UNTRUSTED) return { 'Manage Trust': 'workbench.trust.manage' };
  if (kind === 'bad-source') return { 'Show Selection': 'workbench.view.extension.contextFit' };
  return kind === 'cannot-fit' ? { 'Choose Budget': 'contextFit.chooseBudget' } : {};
}
