// What someone sees who has just installed the VSIX. Each test goes on from the one before.
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/files';
import { useEditor } from '../support/useEditor';

const editor = useEditor({ files: { 'a.ts': 'export const a = 1;\n' } });
const offered = (start: string) =>
  expect.poll(async () =>
    (await editor.workbench.commandsMatching(`Context Fit: ${start}`)).map((title) => title.split(': ')[1]),
  );

test("the extension's page has its picture and the three steps, and no link or image that could be dead", async () => {
  const { workbench, page } = editor;
  await workbench.showViewContainer('Extensions');
  await page.locator('.extension-list-item', { hasText: 'Context Fit' }).first().click();
  const body = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame').locator('body');
  await body.getByRole('heading', { name: 'Three steps' }).waitFor();
  await body.getByText('[ Copy ]').waitFor();
  expect(await body.locator('img, a:not([href="#"])').count()).toBe(0);
  await workbench.screenshot('extension-page');
  await workbench.runCommand('View: Close All Editors');
});

test('the palette offers Copy once there is a selection', async () => {
  await offered('Copy').toEqual(['Copy Requested Ranges']);
  await editor.workbench.runCommand('Context Fit: Add Workspace');
  await offered('Copy').toContain('Copy Fitted Context');
  await offered('Sort').toHaveLength(1);
});

test('it offers nothing to undo, remove or load until there is something', async () => {
  for (const start of ['Undo', 'Remove', 'Load', 'Set Embeddings']) await offered(start).toEqual([]);
  writeFiles(editor.folder, {
    '.vscode/context-fit.json': JSON.stringify({ version: 1, sets: { all: { include: ['a.ts'] } } }),
  });
  await offered('Load').toEqual(['Load Set…']);
});
