import * as vscode from 'vscode';
import { approximate, grouped, plural } from '../../../engine/model/numbers';
import { owesChanges, withoutConversation } from '../../../engine/sent/record';
import type { Commands } from '../../feature';
import { confirmPack, freshPack, remedyFor, requirePicks } from '../../services/packOutput';
import type { Services } from '../../services/services';
import { inform, warn } from '../../services/ui/notifications';
import { describePack } from '../../services/ui/wording';

const COPY_ALL = { 'Copy Everything': 'contextFit.copy' };

/** Keeps a conversation on a chat site going, with only what the model has not seen. */
export function followUpCommands(services: Services): Commands {
  const { configuration, requests, store, sent } = services;

  async function copyFollowUp(): Promise<void> {
    if (!requirePicks(store.state.selection)) return;
    const { record } = sent;
    const packed = await freshPack(services, () => ({ ...requests.current(), followUp: record }));
    const { report, problem, request } = packed;
    if (problem?.kind === 'nothing-to-pack' && record.conversation)
      return inform(`Nothing was copied. ${problem.message}`, COPY_ALL);
    if (problem) return warn(`Nothing was copied. ${problem.message}`, remedyFor(problem));
    await vscode.env.clipboard.writeText(packed.text);
    sent.remember(packed.sent, 'copy');
    if (!record.conversation) {
      const pack = describePack(report, request.settings.task);
      return confirmPack(
        services,
        report,
        `No conversation is under way, so this is a full pack. Copied ${pack}.`,
      );
    }

    const { window } = configuration.read().model;
    const total = record.conversation.tokens + report.tokens;
    const size = approximate(plural(report.tokens, 'token'), report.exact);
    const files =
      report.files.length > 0 ? `lines of ${plural(report.files.length, 'file')}` : 'no lines of any file';
    const rest = owesChanges(packed.sent)
      ? ' Not all the changes fit the budget: the next follow-up has more.'
      : '';
    const copied = `Copied a follow-up of ${size}, with ${files}.${rest}`;
    if (total <= window) return confirmPack(services, report, copied);
    const overflow = `With it the conversation has ${grouped(total)} tokens, more than the window of ${grouped(window)}.`;
    confirmPack(services, report, `${copied} ${overflow} Start a new chat, and copy everything.`, COPY_ALL);
  }

  return {
    'contextFit.copyFollowUp': copyFollowUp,
    'contextFit.startAfresh': () => sent.update(withoutConversation),
  };
}
