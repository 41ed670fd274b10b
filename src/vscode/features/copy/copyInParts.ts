import * as vscode from 'vscode';
import { pickedUris } from '../../../engine/selection/picks';
import type { PackRequest, Parts } from '../../../node/packer/packer';
import type { Feature } from '../../feature';
import { setContextKey } from '../../services/contextKeys';
import { confirmPack, requirePicks } from '../../services/packOutput';
import { redactedSince, withDecision } from '../../services/secretFindings';
import type { Services } from '../../services/services';
import { askForTokens } from '../../services/ui/input';
import { inform, warn, withWindowProgress } from '../../services/ui/notifications';
import { describePart } from '../../services/ui/wording';

const COPY_NEXT = 'contextFit.copyNextPart';
/** Two parts that end in the same so many characters are taken to end at the same place. */
const ENDING_LENGTH = 200;

type Split = Parts & { readonly request: PackRequest };

/** Copies the uncut selection part by part. The parts are made once, so later edits cannot shift what each holds. */
export function copyInParts(services: Services): Required<Feature> {
  const { configuration, packer, requests, store } = services;
  let pending: { readonly split: Split; readonly next: number } | undefined;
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
    const split = await splitFor(requests.current({ budget: answer.tokens }));
    if (split) await copy(split, 0);
  }

  async function splitFor(request: PackRequest): Promise<Split | undefined> {
    const split = await withWindowProgress('Splitting context', (options) => packer.split(request, options));
    if (!split.problem) return { ...split, request };
    warn(`Nothing was copied. ${split.problem.message}`);
    return undefined;
  }

  async function copyNext(): Promise<void> {
    if (pending) return copy(pending.split, pending.next);
    inform('No part is left to copy.', { 'Copy in Parts…': 'contextFit.copyParts' });
  }

  /** The parts hold a secret that is no longer allowed, so they are made anew. */
  async function copyRedacted(old: Split, index: number, request: PackRequest): Promise<void> {
    const split = await splitFor(request);
    if (!split) return;
    const endOfCopied = ({ parts }: Parts): string | undefined =>
      parts[index - 1]?.text.slice(-ENDING_LENGTH);
    const goesOn =
      index === 0 || (split.parts.length === old.parts.length && endOfCopied(split) === endOfCopied(old));
    const note = `Split again, since you redacted a secret.${goesOn ? '' : ' The parts have shifted, so they start over.'} `;
    await copy(split, goesOn ? index : 0, note);
  }

  async function copy(split: Split, index: number, note = ''): Promise<void> {
    const { selection } = split.request;
    const decisions = redactedSince(split.report, selection, store.state.selection);
    if (decisions.length > 0)
      return copyRedacted(split, index, {
        ...split.request,
        selection: decisions.reduce(withDecision, selection),
      });
    const { parts, report } = split;
    const part = parts[index];
    if (!part) return;
    await vscode.env.clipboard.writeText(part.text);
    const isLast = index === parts.length - 1;
    if (isLast) services.sent.remember(split.sent, 'copy');
    setPending(isLast ? undefined : { split, next: index + 1 });

    const message = note + describePart(split, index);
    const again = { 'Copy Again': () => void copy(split, index) };
    const buttons = isLast ? again : { 'Copy Next Part': COPY_NEXT, ...again };
    if (index === 0) confirmPack(services, report, message, buttons);
    else inform(message, buttons);
  }

  function setPending(next: typeof pending): void {
    pending = next;
    setContextKey('hasNextPart', pending !== undefined);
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
