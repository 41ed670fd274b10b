// What Copy, Save to File and Send to Chat share: making the pack that leaves the editor, and reporting on it.
import { isDeepStrictEqual } from 'node:util';
import type { Problem, Report } from '../../engine/model/report';
import { pickedUris } from '../../engine/selection/picks';
import type { Selection } from '../../engine/selection/selection';
import type { Packed, PackRequest } from '../../node/packer/packer';
import { PackError } from '../../node/platform/packError';
import { UNTRUSTED } from '../../node/platform/repository';
import type { Services } from './services';
import { type Buttons, inform, warn, withWindowProgress } from './ui/notifications';
import { describeOverflow, withReadNotes } from './ui/wording';

/** A file that changes all the time, such as a log, must not hold up Copy. */
const MOST_ATTEMPTS = 3;

/** Packs the files as they are now, and again if a file or the request changes meanwhile. */
export function freshPack(
  { packer, live }: Services,
  currentRequest: () => PackRequest,
): Promise<Packed & { readonly request: PackRequest }> {
  return withWindowProgress('Fitting context', async (options) => {
    for (let attempt = 1; ; attempt++) {
      const { revision } = live;
      const request = currentRequest();
      const packed = await packer.pack(request, options);
      const isCurrent = revision === live.revision && isDeepStrictEqual(request, currentRequest());
      if (isCurrent || attempt === MOST_ATTEMPTS) return { ...packed, request };
    }
  });
}

/** Whether anything is selected. If not, it tells the user how to add files. */
export function requirePicks(selection: Selection): boolean {
  if (pickedUris(selection).length > 0) return true;
  inform('Nothing is selected. Right-click files in the Explorer and choose Add to Context Fit.', {
    'Add Workspace': 'contextFit.addWorkspace',
    'Add Open Editors': 'contextFit.addOpenEditors',
  });
  return false;
}

/**
 * Confirms a pack, and its redactions. It is a warning after a bad setting, which a default replaced, with a
 * secret in the task, or when the model may refuse the pack.
 */
export function confirmPack(
  { configuration }: Services,
  report: Report,
  text: string,
  buttons?: Buttons,
): void {
  const { problems, model } = configuration.read();
  const warnings = [...describeOverflow(report, model), ...problems];
  const show = warnings.length === 0 && !report.secretsInTask ? inform : warn;
  show([withReadNotes(text, report), ...warnings].join(' '), buttons);
}

/** The button that leads to the fix of a problem. */
export function remedyFor({ kind, message }: Problem): Buttons {
  if (message === UNTRUSTED) return { 'Manage Trust': 'workbench.trust.manage' };
  if (kind === 'bad-source') return { 'Show Selection': 'workbench.view.extension.contextFit' };
  return kind === 'cannot-fit' ? { 'Choose Budget': 'contextFit.chooseBudget' } : {};
}

/** A refusal is about the user's input or repository, not a bug, so it is not logged. */
export function withPackErrorAsWarning(
  handler: (...given: unknown[]) => Promise<void>,
): (...given: unknown[]) => Promise<void> {
  return (...given) =>
    handler(...given).catch((error: unknown) => {
      if (!(error instanceof PackError)) throw error;
      warn(error.message, error.message === UNTRUSTED ? remedyFor(error) : {});
    });
}
