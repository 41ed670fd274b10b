import type { Locator, Page } from 'playwright-core';
import { eventually } from '../../../support/eventually';
import { exactly, type Name } from './text';

/** Right-clicks `target` and chooses `item`. */
export async function chooseFromContextMenu(target: Locator, item: Name) {
  await openContextMenu(target);
  await chooseFromOpenMenu(target.page(), item);
}

export async function openContextMenu(target: Locator) {
  await target.click({ button: 'right' });
  await menu(target.page()).waitFor();
}

export async function chooseFromOpenMenu(page: Page, item: Name) {
  const label = menu(page).locator('.action-label', { hasText: exactly(item) });
  await label.waitFor();
  // A menu ignores clicks in its first 100 ms.
  await eventually(async () => {
    if (await label.isVisible()) await label.click({ timeout: 2000 });
    await menu(page).waitFor({ state: 'hidden', timeout: 500 });
  });
}

function menu(page: Page) {
  return page.locator('.monaco-menu').first();
}
