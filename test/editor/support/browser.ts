import { chromium } from 'playwright-core';
import { ensureChromium } from '../../../scripts/install';

/** A headless Chromium page that may use the clipboard and can reach only this machine. */
export async function openBrowser(viewport = { width: 1400, height: 900 }) {
  const browser = await chromium.launch({
    executablePath: await ensureChromium(),
    ignoreDefaultArgs: ['--hide-scrollbars'],
    args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server'],
  });
  const context = await browser.newContext({ viewport, permissions: ['clipboard-read', 'clipboard-write'] });
  context.setDefaultTimeout(30_000);
  context.setDefaultNavigationTimeout(90_000);
  return { browser, page: await context.newPage() };
}
