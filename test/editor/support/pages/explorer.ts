import type { Page } from 'playwright-core';
import { exactly } from './text';
import { TreeView } from './treeView';
import { showViewContainer } from './workbench';

export class Explorer extends TreeView {
  constructor(page: Page) {
    super(page, page.locator('.pane', { has: page.locator('.explorer-folders-view') }));
  }

  async show() {
    await showViewContainer(this.page, 'Explorer');
    await this.pane.waitFor();
  }

  override async expand(...labels: string[]) {
    await this.show();
    await super.expand(...labels);
  }

  override async select(...labels: string[]) {
    await this.show();
    await super.select(...labels);
  }

  /** Opens a file, whose folder must be expanded, and waits for its tab. */
  async open(label: string) {
    await this.show();
    await this.row(label).dblclick();
    await this.page.locator('.tab.active .label-name', { hasText: exactly(label) }).waitFor();
  }
}
