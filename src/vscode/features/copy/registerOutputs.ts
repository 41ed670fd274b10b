import * as vscode from 'vscode';
import { pickedUris } from '../../../engine/selection/picks';
import type { Core, Feature } from '../../feature';
import { packRequest } from '../../services/packing/packRequests';
import { requirePicks } from '../../services/packOutput';
import { readSettings } from '../../services/settings/configuration';
import { askForTokens } from '../../services/ui/askForTokens';
import { warn } from '../../services/ui/notifications';
import { describeProgress } from '../../services/ui/wording';
import { PartsToCopy } from './copyInParts';
import { saveToFile } from './saveToFile';

export function registerOutputs(core: Core): Feature {
  const { packer, store } = core;
  const parts = new PartsToCopy();

  async function copyParts(given: unknown): Promise<void> {
    if (!requirePicks(store.state.selection)) return;
    const answer = await askForTokens(given, {
      title: 'Copy in Parts',
      prompt:
        'The most tokens in one part, such as 8k. Nothing is cut, so the model needs room for them all.',
      value: String(readSettings().budget.tokens),
    });
    if (answer?.tokens === undefined) return;
    const request = packRequest(store.state, { budget: answer.tokens });
    const split = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: 'Splitting context' },
      (progress) =>
        packer.split(request, { onProgress: (step) => progress.report({ message: describeProgress(step) }) }),
    );
    if (split.problem) return warn(`Nothing was copied. ${split.problem.message}`);
    await parts.copy(split, 0);
  }

  const subscriptions = vscode.Disposable.from(
    parts,
    store.onDidChange(({ selection }) => {
      if (selection && pickedUris(selection).length === 0) parts.drop();
    }),
  );
  return {
    commands: {
      'contextFit.copyParts': copyParts,
      'contextFit.copyNextPart': () => parts.copyNext(),
      'contextFit.saveToFile': (given: unknown) => saveToFile(core, given),
    },
    dispose: () => void subscriptions.dispose(),
  };
}
