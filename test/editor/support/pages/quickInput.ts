import type { Page } from 'playwright-core';
import { exactly, type Name } from './text';

/** The quick pick or input box that is open. */
export class QuickInput {
  constructor(private readonly page: Page) {}

  get widget() {
    return this.page.locator('.quick-input-widget');
  }

  get input() {
    return this.widget.locator('.quick-input-box input');
  }

  /** Only the rows in view exist. */
  get rows() {
    return this.widget.locator('.quick-input-list .monaco-list-row');
  }

  row(label: Name) {
    return this.rows.filter({ has: this.page.locator('.label-name', { hasText: exactly(label) }) }).first();
  }

  /** Types `filter`, then clicks the row labelled `label`. */
  async pick(label: Name, filter = typeof label === 'string' ? label : '') {
    await this.input.fill(filter);
    await this.row(label).click();
  }

  /** Types `text` and presses Enter. */
  async submit(text: string) {
    await this.input.fill(text);
    await this.input.press('Enter');
  }

  async cancel() {
    await this.input.press('Escape');
    await this.widget.waitFor({ state: 'hidden' });
  }
}
