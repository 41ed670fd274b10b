import * as vscode from 'vscode';
import { add } from '../../engine/selection/selection';
import type { Packer, PackRequest } from '../../node/request';
import type { LiveFit } from '../liveFit';
import { type Buttons, warn } from '../notifications';
import { packRequest } from '../packRequest';
import { allowancesOf } from '../secrets';
import type { Store } from '../state/store';
import { describePack, withRedactions } from '../wording';
import { clickedUris } from '../workspace/sources';
import { confirmPack, freshPack, requirePicks } from './freshPack';
import type { Commands } from './register';

const CHOOSE_BUDGET = { 'Choose Budget': 'contextFit.chooseBudget' };

export function copyCommands(packer: Packer, store: Store, live: LiveFit): Commands {
  async function copy(currentRequest: () => PackRequest, buttons?: Buttons): Promise<void> {
    const { text, report, problem, request } = await freshPack(packer, live, currentRequest);
    if (problem) {
      return warn(
        `Nothing was copied. ${problem.message}`,
        problem.kind === 'cannot-fit' ? CHOOSE_BUDGET : {},
      );
    }
    await vscode.env.clipboard.writeText(text);
    confirmPack(withRedactions(`Copied ${describePack(report, request.settings.task)}.`, report), buttons);
  }

  return {
    'contextFit.copy': async (clicked: unknown, selected: unknown) => {
      if (clicked instanceof vscode.Uri) {
        // The stored task belongs to the stored selection, so both stay out.
        const uris = clickedUris(clicked, selected);
        await copy(() => packRequest({ selection: add(allowancesOf(store.state.selection), uris) }));
      } else if (requirePicks(store.state.selection)) {
        // A message with a button is shown in full; without one, its end is cut off, and the task with it.
        await copy(() => packRequest(store.state), { Preview: 'contextFit.preview' });
        // The pack may have met a change that no watcher reported.
        live.refreshSoon();
      }
    },
  };
}
