import type { Locator, Page } from 'playwright-core';
import { eventually } from '../../../support/eventually';
import { chooseFromOpenMenu, openContextMenu } from './contextMenu';
import { exactly, type Name } from './text';

/** The pane whose header reads `title`, in a container that shows more than one view. */
export function viewPane(page: Page, title: Name) {
  return page.locator('.pane', { has: page.locator('.pane-header .title', { hasText: exactly(title) }) });
}

/** A tree in the side bar. Rows are named by their label, and only those in view exist. */
export class TreeView {
  readonly pane: Locator;

  constructor(
    protected readonly page: Page,
    view: string | Locator,
  ) {
    this.pane = typeof view === 'string' ? viewPane(page, view) : view;
  }

  get rows() {
    return this.pane.locator('.monaco-list-row:not(.monaco-tree-sticky-row)');
  }

  row(label: Name) {
    return this.rows.filter({ has: this.page.locator('.label-name', { hasText: exactly(label) }) });
  }

  /** The labels from top to bottom; the page holds the rows in no particular order. */
  labels() {
    return this.rows.evaluateAll((rows) =>
      rows
        .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
        .map((row) => row.querySelector('.label-name')?.textContent ?? ''),
    );
  }

  description(label: Name) {
    return this.row(label).locator('.label-description').innerText();
  }

  async tooltip(label: Name) {
    // A tooltip with an arrow belongs to the activity bar, and can appear late.
    const hover = this.page.locator(
      '.workbench-hover-container:not(:has(.workbench-hover-pointer)) .monaco-hover:visible',
    );
    return eventually(async () => {
      await this.page.mouse.move(0, 0);
      await hover.waitFor({ state: 'hidden', timeout: 3000 });
      await this.row(label).locator('.label-name').hover();
      return hover.innerText({ timeout: 3000 });
    });
  }

  checkbox(label: Name) {
    return this.row(label).getByRole('checkbox');
  }

  /** The editor drops a click on a row that it is redrawing, so this clicks until the extension has answered. */
  async setChecked(label: Name, checked: boolean) {
    // The box itself also shows a dropped click for a while. The row's own label comes from the extension.
    const unticked = this.page.locator(
      '[aria-label*=". Unticked"], [aria-label*=" 0 of "][aria-label*=" ticked"]',
    );
    await eventually(async () => {
      await this.checkbox(label).setChecked(checked, { timeout: 5000 });
      const state = checked ? 'detached' : 'attached';
      await this.row(label).and(unticked).waitFor({ state, timeout: 1000 });
    });
  }

  /** Expands each of `labels` in turn. */
  async expand(...labels: Name[]) {
    for (const label of labels) {
      const row = this.row(label);
      if ((await row.getAttribute('aria-expanded')) !== 'true')
        await row.locator('.monaco-tl-twistie').click();
      await row.and(this.page.locator('[aria-expanded="true"]')).waitFor();
    }
  }

  /** Selects exactly these rows. Modified clicks open no preview, which would reset the selection. */
  select(...labels: Name[]) {
    // A tree drops its selection when it refreshes, as it does while coming into view.
    return eventually(async () => {
      await this.pane.getByRole('tree').first().press('Escape');
      for (const label of labels) {
        await this.row(label)
          .locator('.label-name')
          .click({ modifiers: ['ControlOrMeta'] });
      }
      await this.checkSelected(labels);
    });
  }

  /** Selects the rows, right-clicks the last and chooses `item`. */
  async contextMenu(labels: Name[], item: Name) {
    // A menu acts on what was selected when it opened, so that is when the selection has to hold.
    await eventually(async () => {
      await this.select(...labels);
      await openContextMenu(this.row(labels.at(-1)!).locator('.label-name'));
      await this.checkSelected(labels).catch(async (error) => {
        await this.page.keyboard.press('Escape');
        throw error;
      });
    });
    await chooseFromOpenMenu(this.page, item);
  }

  private async checkSelected(labels: Name[]) {
    const selected = this.rows.and(this.page.locator('.selected'));
    for (const label of labels) await this.row(label).and(selected).waitFor({ timeout: 1000 });
    const count = await selected.count();
    if (count !== labels.length) throw new Error(`${count} rows are selected, not ${labels.length}.`);
  }

  /**
   * Clicks a button that appears on a row under the pointer, and that the action takes away, as Pin does. The
   * editor drops a click on a row that it is redrawing, so this clicks until the button is gone.
   */
  async rowAction(label: Name, action: string) {
    const button = this.row(label).locator(`.actions [aria-label^="${action}"]`);
    await button.waitFor({ state: 'attached' });
    await eventually(async () => {
      if ((await button.count()) === 0) return;
      // Another row's tooltip may cover this row.
      await this.page.mouse.move(0, 0);
      await this.row(label).hover({ timeout: 3000 });
      await button.click({ timeout: 3000 });
      await button.waitFor({ state: 'detached', timeout: 5000 });
    });
  }

  /** Clicks a button in the view's header. */
  async titleAction(action: Name) {
    const header = this.pane.locator('.pane-header');
    // The buttons show only under the pointer, and the header may move while the window loads.
    await eventually(async () => {
      await this.page.mouse.move(0, 0);
      await header.hover({ timeout: 3000 });
      await header.locator('.actions').getByRole('button', { name: action }).click({ timeout: 3000 });
    });
  }

  /** A button of the content that an empty view shows. */
  welcomeButton(name: Name) {
    return this.pane.locator('.welcome-view .monaco-button', { hasText: name });
  }

  welcomeLink(name: Name) {
    return this.pane.locator('.welcome-view .monaco-link', { hasText: name });
  }
}
