import * as vscode from 'vscode';
import { add } from '../../../engine/selection/selection';
import type { PackRequest } from '../../../node/packer/packer';
import type { Feature } from '../../feature';
import { confirmPack, freshPack, remedyFor, requirePicks } from '../../services/packOutput';
import { onlyAllowedSecrets } from '../../services/secretFindings';
import type { Services } from '../../services/services';
import { type Buttons, warn } from '../../services/ui/notifications';
import { describePack } from '../../services/ui/wording';
import { clickedUris } from '../../services/workspace/editorUris';
import { CopyInParts } from './copyInParts';
import { copyRequestedRanges } from './copyRequestedRanges';
import { saveToFile } from './saveToFile';

/** The ways to get the pack out: Copy, Copy in Parts, Copy Requested Ranges and Save to File. */
export function copyFeature(services: Services): Feature {
  const parts = new CopyInParts(services);
  return {
    commands: {
      'contextFit.copy': (clicked: unknown, selected: unknown) => copy(services, clicked, selected),
      'contextFit.copyParts': (tokens: unknown) => parts.start(tokens),
      'contextFit.copyNextPart': () => parts.copyNext(),
      'contextFit.copyRequestedRanges': (answer: unknown) => copyRequestedRanges(services, answer),
      'contextFit.saveToFile': (target: unknown) => saveToFile(services, target),
    },
    subscriptions: [parts],
  };
}

/** Copies the files that were clicked in a menu, or else the stored selection. */
async function copy(services: Services, clicked: unknown, selected: unknown): Promise<void> {
  const { requests, store, live } = services;
  if (clicked instanceof vscode.Uri) {
    // The stored task belongs to the stored selection, so both stay out.
    const uris = clickedUris(clicked, selected);
    await copyPack(services, () =>
      requests.build({ selection: add(onlyAllowedSecrets(store.state.selection), uris) }),
    );
  } else if (requirePicks(store.state.selection)) {
    // Only a message with a button is shown in full, with the task at its end.
    await copyPack(services, () => requests.current(), { Preview: 'contextFit.preview' });
    // Packing may have found a change that no watcher reported.
    if (live.status.cancelled) live.refresh();
    else live.refreshSoon();
  }
}

/** Copies a fresh pack and says what it holds, or says why there is none. */
async function copyPack(
  services: Services,
  currentRequest: () => PackRequest,
  buttons?: Buttons,
): Promise<void> {
  const { text, report, problem, request } = await freshPack(services, currentRequest);
  if (problem) return warn(`Nothing was copied. ${problem.message}`, remedyFor(problem));
  await vscode.env.clipboard.writeText(text);
  services.walkthrough.complete('copy');
  confirmPack(services, report, `Copied ${describePack(report, request.settings.task)}.`, buttons);
}
