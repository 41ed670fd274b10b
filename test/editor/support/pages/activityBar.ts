import type { Page } from 'playwright-core';

export function activityBarTab(page: Page, title: string) {
  return page.locator('.activitybar').getByRole('tab', { name: title });
}

/** Shows a container in the side bar. A click on the one that is showing would hide it. */
export async function showViewContainer(page: Page, title: string) {
  const tab = activityBarTab(page, title);
  if ((await tab.getAttribute('aria-selected')) !== 'true') await tab.click();
  await tab.and(page.locator('[aria-selected="true"]')).waitFor();
}
