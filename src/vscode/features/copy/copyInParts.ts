import * as vscode from 'vscode';
import { approximate, grouped, plural } from '../../../engine/model/numbers';
import { pickedUris } from '../../../engine/selection/picks';
import type { Parts } from '../../../node/packer/packer';
import type { Feature } from '../../feature';
import { confirmPack, requirePicks } from '../../services/packOutput';
import type { Services } from '../../services/services';
import { askForTokens } from '../../services/ui/input';
import { inform, warn, withWindowProgress } from '../../services/ui/notifications';

const COPY_NEXT = 'contextFit.copyNextPart';

/** Copies the uncut selection part by part. The parts are made once, so later edits cannot shift what each holds. */
export function copyInParts(services: Services): Required<Feature> {
  const { configuration, packer, requests, store } = services;
  let pending: { readonly split: Parts; readonly next: number } | undefined;
  let item: vscode.StatusBarItem | undefined;

  /** Splits the selection and copies the first part. `given` is the most tokens in a part. */
  async function start(given: unknown): Promise<void> {
    if (!requirePicks(store.state.selection)) return;
    const answer = await askForTokens(given, {
      title: 'Copy in Parts',
      prompt:
        'The most tokens in one part, such as 8k. Nothing is cut, so the model needs room for them all.',
      value: String(configuration.read().budget.tokens),
    });
    if (answer?.tokens === undefined) return;
    const request = requests.current({ budget: answer.tokens });
    const split = await withWindowProgress('Splitting context', (options) => packer.split(request, options));
    if (split.problem) return warn(`Nothing was copied. ${split.problem.message}`);
    await copy(split, 0);
  }

  async function copyNext(): Promise<void> {
    if (pending) return copy(pending.split, pending.next);
    inform('No part is left to copy.', { 'Copy in Parts…': 'contextFit.copyParts' });
  }

  async function copy(split: Parts, index: number): Promise<void> {
    const { parts, report } = split;
    const part = parts[index];
    if (!part) return;
    await vscode.env.clipboard.writeText(part.text);
    const isLast = index === parts.length - 1;
    if (isLast) services.sent.remember(split.sent, 'copy');
    setPending(isLast ? undefined : { split, next: index + 1 });

    const tokens = approximate(plural(part.tokens, 'token'), report.exact);
    const which = `part ${grouped(index + 1)} of ${grouped(parts.length)}${isLast ? ', the last' : ''}`;
    const message =
      parts.length === 1
        ? `Copied it all in one part (${tokens}).`
        : `Copied ${which} (${tokens}).${isLast ? '' : ' Paste it, then copy the next.'}`;
    const again = { 'Copy Again': () => void copy(split, index) };
    const buttons = isLast ? again : { 'Copy Next Part': COPY_NEXT, ...again };
    if (index === 0) confirmPack(services, report, message, buttons);
    else inform(message, buttons);
  }

  function setPending(next: typeof pending): void {
    pending = next;
    void vscode.commands.executeCommand('setContext', 'contextFit.hasNextPart', pending !== undefined);
    if (!pending) return item?.hide();
    item ??= vscode.window.createStatusBarItem('parts', vscode.StatusBarAlignment.Right);
    item.name = 'Context Fit: Next Part';
    item.command = COPY_NEXT;
    item.text = `$(copy) Copy Next Part (${pending.next + 1}/${pending.split.parts.length})`;
    item.tooltip = 'The parts hold the files as they were when part 1 was copied.';
    item.show();
  }

  const listener = store.onDidChange(({ selection }) => {
    if (pending && selection && pickedUris(selection).length === 0) setPending(undefined);
  });
  return {
    commands: { 'contextFit.copyParts': start, [COPY_NEXT]: copyNext },
    subscriptions: [listener, { dispose: () => item?.dispose() }],
  };
}
