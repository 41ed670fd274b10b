import * as vscode from 'vscode';
import { add, EMPTY_SELECTION } from '../../engine/selection/selection';
import type { Packer, PackRequest } from '../../node/request';
import type { LiveFit } from '../liveFit';
import { warn } from '../notifications';
import { packRequest } from '../packRequest';
import type { Store } from '../state/store';
import { describePack } from '../wording';
import { clickedUris } from '../workspace/sources';
import { confirmPack, freshPack, requirePicks } from './freshPack';
import type { Commands } from './register';

export function copyCommands(packer: Packer, store: Store, live: LiveFit): Commands {
  return {
    'contextFit.copy': async (clicked: unknown, selected: unknown) => {
      if (clicked instanceof vscode.Uri) {
        // The stored task belongs to the stored selection, so both stay out.
        await copy(packer, packRequest({ selection: add(EMPTY_SELECTION, clickedUris(clicked, selected)) }));
      } else if (requirePicks(store.state.selection)) {
        await copy(packer, packRequest(store.state));
        // The pack may have met a change that no watcher reported.
        live.refreshSoon();
      }
    },
  };
}

async function copy(packer: Packer, request: PackRequest): Promise<void> {
  const { text, report, problem } = await freshPack(packer, request);
  if (problem) return warn(`Nothing was copied. ${problem.message}`);
  await vscode.env.clipboard.writeText(text);
  confirmPack(`Copied ${describePack(report, request.settings.task)}.`);
}
