import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { pickedUris } from '../../engine/selection/picks';
import type { Selection } from '../../engine/selection/selection';
import type { Packed, Packer, PackRequest } from '../../node/packer/packer';
import type { LiveFit } from './liveFit/liveFit';
import { readSettings } from './settings/configuration';
import { type Buttons, inform, warn } from './ui/notifications';
import { describeProgress } from './ui/wording';

/** A log file never rests, and must not hold up Copy. */
const MOST_ATTEMPTS = 3;

/** Packs the files as they are now, for text that leaves the editor; again, if they change meanwhile. */
export async function freshPack(
  packer: Packer,
  live: LiveFit,
  currentRequest: () => PackRequest,
): Promise<Packed & { readonly request: PackRequest }> {
  const location = vscode.ProgressLocation.Window;
  return vscode.window.withProgress({ location, title: 'Fitting context' }, async (progress) => {
    for (let attempt = 1; ; attempt++) {
      const { revision } = live;
      const request = currentRequest();
      const packed = await packer.pack(request, {
        onProgress: (step) => progress.report({ message: describeProgress(step) }),
      });
      const isCurrent = revision === live.revision && isDeepStrictEqual(request, currentRequest());
      if (isCurrent || attempt === MOST_ATTEMPTS) return { ...packed, request };
    }
  });
}

/** With nothing selected, says so and offers a start. */
export function requirePicks(selection: Selection): boolean {
  if (pickedUris(selection).length > 0) return true;
  inform('Nothing is selected. Right-click files in the Explorer and choose Add to Context Fit.', {
    'Add Workspace': 'contextFit.addWorkspace',
    'Add Open Editors': 'contextFit.addOpenEditors',
  });
  return false;
}

/** Confirms a pack. A bad setting makes it a warning, since a default stood in for what the user meant. */
export function confirmPack(message: string, buttons?: Buttons): void {
  const { problems } = readSettings();
  if (problems.length === 0) inform(message, buttons);
  else warn([message, ...problems].join(' '), buttons);
}
