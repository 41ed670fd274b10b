// Finding cuts, and what the editor says around them. Each test goes on from the one before.
import { describe, expect, it } from 'vitest';
import { eventually } from '../../support/eventually';
import { writeFiles } from '../../support/files';
import { chooseFromOpenMenu } from '../support/pages/contextMenu';
import { useEditor } from '../support/useEditor';

const many = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join('');
const code = (name: string, count: number) =>
  many(
    count,
    (n) => `export function ${name}${n}(a: number) {\n${'  if (a) {\n    a++;\n  }\n'.repeat(9)}}\n`,
  );

const FILES = {
  'broken.ts': 'export const total: number = "none";\n',
  'src/shop/shoppingCartService.ts': code('cart', 30),
  'src/shop/till.ts': code('till', 20),
  'theme.css': many(40, (n) => `.a${n} {\n${many(9, (m) => `  --b${m}: ${n}px;\n`)}}\n`),
  'schema.json': '{ "$schema": "./kinds.json", "a": 1 }\n',
  'kinds.json': '{}\n',
};

describe('cuts', () => {
  const editor = useEditor({
    files: FILES,
    settings: { 'contextFit.budget.tokens': 5000 },
    viewport: { width: 1300, height: 1100 },
  });
  const files = () => editor.tree('Files');
  const budget = () => editor.workbench.webview('Budget');
  const command = (title: string) => editor.workbench.runCommand(`Context Fit: ${title}`);
  const copy = () => editor.workbench.copiedBy(() => command('Copy Fitted Context'));
  const problems = async () =>
    (await editor.page.locator('[id="status.problems"]').innerText()).match(/\d+/g)?.join(' ');
  const titleButton = (name: string) =>
    editor.page.locator('.editor-actions').getByRole('button', { name: new RegExp(`^${name}`) });
  const SLOW = { timeout: 60_000 };

  it('lists the cut files, reveals the row, and pins from the diff', async () => {
    const { workbench, quickInput, activeEditor } = editor;
    await command('Add Workspace');
    await workbench.showViewContainer('Context Fit');
    await (await budget()).getByRole('button', { name: 'Show 3 cut files…' }).click();
    await quickInput.row('till.ts').waitFor();
    await workbench.screenshot('cuts-list');
    await quickInput.pick('till.ts');
    await expect.poll(() => activeEditor.title()).toBe('till.ts (original ↔ kept)');
    await files().row('till.ts').and(editor.page.locator('.selected')).waitFor();
    await titleButton('Pin').click();
    await expect.poll(() => files().description('till.ts')).toContain('pinned');
    await titleButton('Unpin').click();
    await expect.poll(() => files().description('till.ts')).toContain('→');
    await editor.page.locator('.monaco-diff-editor .line-delete').first().waitFor();
    await workbench.screenshot('cuts-diff');
    await (await budget()).getByRole('button', { name: /^theme\.css/ }).click();
    await files().row('theme.css').and(editor.page.locator('.selected')).waitFor();
  });

  it('has only the true error in Problems, after a refit under open diffs and in a review', async () => {
    const { workbench, quickInput, page } = editor;
    await workbench.runCommand('View: Keep Editor');
    await files().row('till.ts').click();
    await workbench.runCommand('View: Keep Editor');
    await (await budget()).getByRole('textbox').fill('Why is cart7 slow?');
    await expect.poll(async () => (await budget()).locator('#largest-title').innerText()).toBe('Most kept');
    await workbench.writeClipboard(
      '**schema.json**\n```\n<<<<<<< SEARCH\n{ "$schema": "./kinds.json", "a": 1 }\n=======\n{ "$schema": "./kinds.json", "a": 2 }\n>>>>>>> REPLACE\n```\n',
    );
    // Just after the refit, the menu can close by itself before the click.
    await eventually(async () => {
      await files().titleAction('More Actions');
      await chooseFromOpenMenu(page, /^Apply Edits/);
      await page
        .locator('.multiDiffEntry .view-line', { hasText: 'kinds' })
        .first()
        .waitFor({ timeout: 10_000 });
    }, SLOW.timeout);
    await workbench.screenshot('cuts-review');
    await quickInput.cancel();
    await command('Add Problems');
    await openBroken();
    await expect.poll(problems, SLOW).toBe('1 0');
  });

  async function openBroken() {
    await editor.page.keyboard.press('ControlOrMeta+P');
    await editor.quickInput.pick('broken.ts');
  }

  it('keeps the error of a closed tab until the file changes', async () => {
    await editor.workbench.runCommand('View: Close All Editors');
    await expect.poll(problems).toBe('0 0');
    expect(await copy()).toMatch(/^broken\.ts:1:14 error .*\[when the file was last open\]$/m);
    writeFiles(editor.folder, { 'broken.ts': 'export const total = 1;\n' });
    expect(await copy()).toContain('lists none now, but it may check only open files');
  });

  it('keeps a task that is typed just before the view is hidden', async () => {
    const box = (await budget()).getByRole('textbox');
    await box.click();
    // Without its timer and its blur, the page behaves as one that is destroyed first.
    await box.evaluate(() => {
      window.setTimeout = (() => 1) as never;
      window.addEventListener('blur', (event) => event.stopImmediatePropagation(), true);
    });
    await box.fill('Is cart3 right?');
    await editor.workbench.showViewContainer('Explorer');
    expect(await copy()).toContain('Is cart3 right?');
    await editor.workbench.showViewContainer('Context Fit');
  });

  it('shows the question of Suggest Files, and changes it', async () => {
    const { quickInput, workbench } = editor;
    await workbench.clearNotifications();
    await command('Suggest Files for Task');
    await quickInput.widget.getByText('Files for “Is cart3 right?”').waitFor();
    await workbench.screenshot('cuts-suggest');
    await quickInput.widget.getByRole('button', { name: 'Change Task' }).press('Enter');
    await expect.poll(() => quickInput.input.inputValue()).toBe('Is cart3 right?');
    await quickInput.submit('Fix till7');
    await quickInput.widget.getByText('Files for “Fix till7”').waitFor();
    await quickInput.row('till.ts').waitFor();
    await quickInput.cancel();
  });

  it('finds GPT-5 by "gpt 5"', async () => {
    const { quickInput, workbench, page } = editor;
    await (await budget()).getByRole('button', { name: /^Model/ }).click();
    await quickInput.row('GPT-4o').waitFor();
    await quickInput.input.pressSequentially('gpt 5');
    await quickInput.row('GPT-5').and(page.locator('.focused')).waitFor();
    await workbench.screenshot('cuts-model');
    await quickInput.cancel();
  });

  it('keeps the figures of rows in sight at 200 px', async () => {
    await editor.workbench.resizeSideBar(200);
    await files()
      .row(/^→[\d.]+k? shoppingCartService\.ts$/)
      .waitFor();
    await editor.workbench.screenshot('cuts-narrow', editor.workbench.sideBar);
    await editor.workbench.resizeSideBar(300);
    await expect.poll(() => files().description('till.ts')).toMatch(/^[\d.]+k/);
  });
});
