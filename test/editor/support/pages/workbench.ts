import path from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { ROOT } from '../../../../scripts/paths';
import { eventually } from '../../../support/eventually';
import type { Settings } from '../settings';
import { ActiveEditor } from './activeEditor';
import { QuickInput } from './quickInput';
import type { Name } from './text';
import { viewPane } from './treeView';

const THEMES = {
  light: { name: 'Light Modern', className: 'vs' },
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  highContrast: { name: 'Default High Contrast', className: 'hc-black' },
  highContrastLight: { name: 'Default High Contrast Light', className: 'hc-light' },
};

export class Workbench {
  constructor(private readonly page: Page) {}

  /** Waits until the window is restored and knows its extensions. They may not have activated yet. */
  async ready() {
    await this.page.waitForFunction(
      () => performance.getEntriesByName('code/didLoadExtensions').length > 0,
      undefined,
      { timeout: 90_000 },
    );
    await this.page.locator('.monaco-workbench .statusbar').waitFor();
  }

  /** Runs a command by its full title in the palette, such as "View: Close All Editors". */
  async runCommand(title: string) {
    const palette = new QuickInput(this.page);
    let tries = 0;
    // An open palette does not learn of commands that become available, so each try opens it anew.
    // It also closes when something else takes the focus.
    await eventually(async () => {
      if (tries++ > 0 && (await palette.widget.isVisible())) await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('F1');
      await palette.input.fill(`>${title}`, { timeout: 3000 });
      await palette
        .row(title)
        .click({ timeout: 3000, noWaitAfter: true })
        .catch(async (error) => {
          // F1 does not open an open palette anew.
          await this.page.keyboard.press('Escape');
          throw error;
        });
    });
  }

  /** The palette's commands that start with `prefix`. They must be few enough to be in view together. */
  async commandsMatching(prefix: string) {
    const palette = new QuickInput(this.page);
    await this.page.keyboard.press('F1');
    await palette.input.fill(`>${prefix}`);
    const labels = palette.rows.locator('.label-name');
    // The rows of the unfiltered list have no highlight.
    await labels
      .locator('.highlight')
      .or(palette.widget.getByText(/^(?:similar|No matching) commands$/))
      .first()
      .waitFor();
    const titles = await labels.allTextContents();
    await palette.cancel();
    return titles.filter((title) => title.startsWith(prefix)).sort();
  }

  showViewContainer(title: string) {
    return showViewContainer(this.page, title);
  }

  /** The content of the webview view titled `title`, which must be showing. Ask again after a reload. */
  async webview(title: string) {
    // A webview floats above its pane, and only its place on the screen ties the two together.
    const body = viewPane(this.page, title).locator('.pane-body');
    const name = await eventually(() =>
      body.evaluate((element) => {
        // Playwright scrolls the workbench to get at a covered element, and webviews do not move with it.
        for (let at = element.closest('.part')?.parentElement; at; at = at.parentElement) at.scrollTo(0, 0);
        const pane = element.getBoundingClientRect();
        for (const frame of document.querySelectorAll<HTMLIFrameElement>('iframe.webview.ready')) {
          const { x, y } = frame.getBoundingClientRect();
          const above = Math.abs(x - pane.x) < 2 && Math.abs(y - pane.y) < 2;
          if (above && frame.checkVisibility({ visibilityProperty: true })) return frame.name;
        }
        throw new Error('No webview is showing in this view.');
      }),
    );
    return this.page.frameLocator(`iframe[name="${name}"]`).frameLocator('#active-frame');
  }

  notification(text: Name) {
    return this.page.locator('.notification-toast .notification-list-item', { hasText: text }).first();
  }

  clearNotifications() {
    return this.runCommand('Notifications: Clear All Notifications');
  }

  statusBarItem(text: Name) {
    return this.page.locator('.statusbar-item', { hasText: text });
  }

  readClipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  writeClipboard(text: string) {
    return this.page.evaluate((value) => navigator.clipboard.writeText(value), text);
  }

  /** Empties the clipboard, does `action`, and returns what arrives there. */
  async copiedBy(action: () => Promise<unknown>) {
    await this.writeClipboard('');
    await action();
    return eventually(async () => {
      const text = await this.readClipboard();
      if (!text) throw new Error('Nothing was copied to the clipboard.');
      return text;
    }, 60_000);
  }

  /**
   * Changes settings in their JSON editor, as the workbench misses changes made on disk. In code-server,
   * machine settings count only among the remote ones.
   */
  async updateSettings(settings: Settings, scope: 'User' | 'Remote' = 'User') {
    const editor = new ActiveEditor(this.page);
    const host = scope === 'Remote' ? ` (${new URL(this.page.url()).host})` : '';
    await this.runCommand(`Preferences: Open ${scope} Settings (JSON)${host}`);
    await editor.tab.filter({ hasText: 'settings.json' }).waitFor();
    const changed = { ...JSON.parse(await editor.text()), ...settings };
    await this.writeClipboard(JSON.stringify(changed, null, 2));
    await this.page.keyboard.press('ControlOrMeta+V');
    await editor.tab.and(this.page.locator('.dirty')).waitFor();
    await this.page.keyboard.press('ControlOrMeta+S');
    await editor.tab.and(this.page.locator(':not(.dirty)')).waitFor();
    await this.runCommand('View: Close Editor');
  }

  async setTheme(theme: keyof typeof THEMES) {
    await this.updateSettings({ 'workbench.colorTheme': THEMES[theme].name });
    await this.page.locator(`.monaco-workbench.${THEMES[theme].className}`).waitFor();
  }

  /** Drags the side bar's edge until it is `width` pixels wide; the workbench allows no less than 170. */
  async resizeSideBar(width: number) {
    const box = (await this.sideBar.boundingBox())!;
    const y = box.y + box.height / 2;
    await this.page.mouse.move(box.x + box.width, y);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width, y, { steps: 5 });
    await this.page.mouse.up();
  }

  get sideBar() {
    return this.page.locator('.part.sidebar');
  }

  async reload() {
    await Promise.all([
      this.page.waitForEvent('load', { timeout: 90_000 }),
      this.runCommand('Developer: Reload Window'),
    ]);
    await this.ready();
  }

  /** Saves the window, or `part` of it, as .cache/screenshots/NAME.png, and returns that path. */
  async screenshot(name: string, part?: Locator) {
    const file = path.join(ROOT, '.cache/screenshots', `${name}.png`);
    await (part ?? this.page).screenshot({ path: file });
    return file;
  }
}

export function activityBarTab(page: Page, title: string) {
  return page.locator('.activitybar').getByRole('tab', { name: title });
}

/** Shows a container in the side bar. A click on the tab of the one that is showing would hide it. */
export async function showViewContainer(page: Page, title: string) {
  const tab = activityBarTab(page, title);
  if ((await tab.getAttribute('aria-selected')) !== 'true') await tab.click();
  await tab.and(page.locator('[aria-selected="true"]')).waitFor();
}
