// A first run, on a fresh profile. Each test goes on from the one before.
import { expect, test } from 'vitest';
import { useEditor } from '../support/useEditor';

const editor = useEditor({ files: { 'a.ts': 'export const a = 1;\n' } });
const files = () => editor.tree('Files');
const ticked = () =>
  editor.page
    .locator('.getting-started-step', { has: editor.page.locator('.codicon.complete') })
    .evaluateAll((steps) => steps.map((step) => step.getAttribute('data-step-id')?.split('#').at(-1)));

test('the empty view has one button, and its link opens our walkthrough at the first click', async () => {
  await editor.workbench.showViewContainer('Context Fit');
  await files().welcomeButton('Add…').waitFor();
  expect(await files().welcomeButton(/./).count()).toBe(1);
  await files().welcomeLink('short tour').click();
  await editor.page.getByRole('heading', { name: 'Get Started with Context Fit', level: 2 }).waitFor();
  expect(await ticked()).toEqual([]);
  await editor.workbench.screenshot('tour');
});

test('its steps tick as the sidebar is used', async () => {
  const { workbench, quickInput } = editor;
  await files().welcomeLink('whole workspace').click();
  await expect.poll(ticked).toEqual(['add']);
  const budget = await workbench.webview('Budget');
  await budget.getByRole('button', { name: /Any 128k model/ }).click();
  await quickInput.pick(/Claude/, 'Claude');
  await expect.poll(ticked).toEqual(['add', 'model']);
  await budget.getByRole('textbox').fill('Why?');
  await expect.poll(ticked).toEqual(['add', 'model', 'task']);
  await budget.getByRole('button', { name: 'Copy', exact: true }).click();
  await expect.poll(ticked).toEqual(['add', 'model', 'task', 'copy']);
});

test('opened with a selection, it shows that step as done', async () => {
  const { workbench } = editor;
  await workbench.runCommand('View: Close All Editors');
  await workbench.runCommand('Developer: Reset Welcome Page Walkthrough Progress');
  await workbench.reload();
  await workbench.runCommand('Context Fit: Get Started');
  await expect.poll(ticked).toEqual(expect.arrayContaining(['add', 'task']));
});
