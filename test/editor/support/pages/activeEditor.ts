import type { Page } from 'playwright-core';
import { chooseFromContextMenu } from './contextMenu';
import type { Name } from './text';

export class ActiveEditor {
  constructor(private readonly page: Page) {}

  private get group() {
    return this.page.locator('.editor-group-container.active');
  }

  get tab() {
    return this.group.locator('.tab.active');
  }

  title() {
    return this.tab.locator('.label-name').innerText();
  }

  isDiff() {
    return this.group.locator('.monaco-diff-editor').isVisible();
  }

  /** The whole text (of a diff, the modified side). It goes through the clipboard, which it overwrites. */
  async text() {
    await this.focus();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.press('ControlOrMeta+C');
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Adds `text` at the end, without saving. */
  async append(text: string) {
    await this.focus();
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.press('ArrowRight');
    await this.page.keyboard.insertText(text);
  }

  async focus() {
    await this.group.locator('.monaco-editor[data-uri] .view-lines[role="presentation"]').last().waitFor();
    await this.group.locator('.monaco-editor[data-uri] :is(.native-edit-context, .inputarea)').last().focus();
  }

  tabContextMenu(item: Name) {
    return chooseFromContextMenu(this.tab, item);
  }
}
