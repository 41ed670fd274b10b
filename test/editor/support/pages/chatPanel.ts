import type { FrameLocator, Page } from 'playwright-core';
import { eventually } from '../../../support/eventually';
import type { Name } from './text';

/** Context Fit's own chat. Call `ready` whenever the panel has been opened or the window reloaded. */
export class ChatPanel {
  frame!: FrameLocator;

  constructor(private readonly page: Page) {}

  ready() {
    return eventually(async () => {
      const frames = this.page.locator('iframe.webview.ready');
      for (const name of await frames.evaluateAll((all) => all.map((frame) => frame.getAttribute('name')))) {
        this.frame = this.page.frameLocator(`iframe[name="${name}"]`).frameLocator('#active-frame');
        if (await this.input.isVisible()) return;
      }
      throw new Error('The chat panel is not showing.');
    }, 90_000);
  }

  get input() {
    return this.frame.locator('textarea[aria-label="Message"]');
  }

  get objective() {
    return this.frame.getByRole('textbox', { name: 'Objective' });
  }

  get questions() {
    return this.frame.locator('article.user');
  }

  get answers() {
    return this.frame.locator('article.assistant');
  }

  get alert() {
    return this.frame.locator('[role="alert"]');
  }

  button(name: Name) {
    return this.frame.getByRole('button', { name, exact: true });
  }

  async send(text: string) {
    await this.input.fill(text);
    await this.input.press('Enter');
  }

  /** Sends `text` and waits for the end of the turn, however it ends. */
  async ask(text: string) {
    const asked = await this.questions.count();
    await this.send(text);
    await this.questions.nth(asked).waitFor();
    await this.idle();
  }

  idle() {
    return this.frame.locator('[role="log"][aria-busy="false"]').waitFor({ state: 'attached' });
  }
}
