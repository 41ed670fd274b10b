import * as vscode from 'vscode';
import type { FitStatus } from '../../services/liveFit/liveFit';
import { percentOf } from '../../services/ui/wording';

interface Shown {
  readonly end: () => void;
  readonly bar: vscode.Progress<{ increment: number }>;
  percent: number;
}

/** The line along the top of a view. It fills where the progress is known, since a moving one keeps a core busy. */
export class ProgressBar implements vscode.Disposable {
  private shown?: Shown;

  constructor(private readonly viewId: string) {}

  show({ counting, progress }: FitStatus): void {
    const percent = progress ? percentOf(progress) : 0;
    // The editor's bar cannot go back.
    if (!counting || percent < (this.shown?.percent ?? 0)) this.dispose();
    if (counting && !this.shown)
      void vscode.window.withProgress(
        { location: { viewId: this.viewId } },
        (bar) => new Promise<void>((end) => (this.shown = { end, bar, percent: 0 })),
      );
    const { shown } = this;
    if (!shown || percent === shown.percent) return;
    shown.bar.report({ increment: percent - shown.percent });
    shown.percent = percent;
  }

  dispose(): void {
    this.shown?.end();
    this.shown = undefined;
  }
}
