import * as vscode from 'vscode';
import { approximate, grouped, plural } from '../../../engine/model/numbers';
import type { Parts } from '../../../node/packer/packer';
import { confirmPack } from '../../services/packOutput';
import { inform } from '../../services/ui/notifications';
import { withRedactions } from '../../services/ui/wording';

const COPY_NEXT = 'contextFit.copyNextPart';

/** The parts as they were when they were made, so that later edits cannot shift what each holds. */
export class PartsToCopy implements vscode.Disposable {
  private pending?: { readonly split: Parts; readonly next: number };
  private item?: vscode.StatusBarItem;

  async copy(split: Parts, index: number): Promise<void> {
    const { parts, report } = split;
    const part = parts[index];
    if (!part) return;
    await vscode.env.clipboard.writeText(part.text);
    const isLast = index === parts.length - 1;
    this.setPending(isLast ? undefined : { split, next: index + 1 });

    const tokens = approximate(plural(part.tokens, 'token'), report.exact);
    const which = `part ${grouped(index + 1)} of ${grouped(parts.length)}${isLast ? ', the last' : ''}`;
    const message =
      parts.length === 1
        ? `Copied it all in one part (${tokens}).`
        : `Copied ${which} (${tokens}).${isLast ? '' : ' Paste it, then copy the next.'}`;
    const again = { 'Copy Again': () => void this.copy(split, index) };
    const buttons = isLast ? again : { 'Copy Next Part': COPY_NEXT, ...again };
    if (index === 0) confirmPack(withRedactions(message, report), buttons);
    else inform(message, buttons);
  }

  async copyNext(): Promise<void> {
    if (this.pending) return this.copy(this.pending.split, this.pending.next);
    inform('No part is left to copy.', { 'Copy in Parts…': 'contextFit.copyParts' });
  }

  drop(): void {
    if (this.pending) this.setPending(undefined);
  }

  dispose(): void {
    this.item?.dispose();
  }

  private setPending(pending: PartsToCopy['pending']): void {
    this.pending = pending;
    void vscode.commands.executeCommand('setContext', 'contextFit.hasNextPart', pending !== undefined);
    if (!pending) return this.item?.hide();
    const item = (this.item ??= vscode.window.createStatusBarItem('parts', vscode.StatusBarAlignment.Right));
    item.name = 'Context Fit: Next Part';
    item.command = COPY_NEXT;
    item.text = `$(copy) Copy Next Part (${pending.next + 1}/${pending.split.parts.length})`;
    item.tooltip = 'The parts hold the files as they were when part 1 was copied.';
    item.show();
  }
}
