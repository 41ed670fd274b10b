// The rows of what is no file, with caps, prompts, parts and Undo. Each test goes on from the one before.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { writeFiles } from '../../support/files';
import { runGit } from '../../support/folders';
import { chooseFromOpenMenu } from '../support/pages/contextMenu';
import { useEditor } from '../support/useEditor';

const code = (name: string, lines: number) =>
  Array.from({ length: lines }, (_, n) => `export const ${name}${n} = compute(${n});\n`).join('');

const SETS = {
  work: {
    include: [
      { path: 'src/cart.ts', lines: '10-40' },
      'src/prices.ts',
      { diff: 'branch', since: 'base' },
      { log: 5 },
      { problems: true },
      { set: 'docs' },
    ],
  },
  docs: { include: ['docs', { set: 'api' }] },
  api: { include: ['api.md'] },
};
const FILES = {
  '.github/prompts/house.prompt.md': '---\nmode: ask\n---\nFollow the house rules.\n',
  '.vscode/context-fit.json': JSON.stringify({ version: 1, sets: SETS }),
  'api.md': '# The API\n',
  'docs/faq.md': '# Questions\n',
  'docs/guide.md': '# The guide\n',
  'src/cart.ts': code('cart', 300),
  'src/prices.ts': code('price', 600),
  'src/tax.ts': code('tax', 3),
};

describe('the sidebar', () => {
  const editor = useEditor({ files: FILES, viewport: { width: 1400, height: 1300 } });
  const files = () => editor.tree('Files');
  const budget = () => editor.workbench.webview('Budget');
  const budgetText = async () => (await budget()).locator('body').innerText();
  const command = (title: string) => editor.workbench.runCommand(`Context Fit: ${title}`);
  const copy = () => editor.workbench.copiedBy(() => files().titleAction(/^Copy Fitted Context/));
  const clickIn = (message: string, name: string) =>
    editor.workbench.notification(message).getByRole('button', { name, exact: true }).click();

  async function fromMenu(item: string) {
    await files().titleAction('More Actions');
    await chooseFromOpenMenu(editor.page, item);
  }

  beforeAll(() => {
    runGit(editor.folder, 'add', '.');
    runGit(editor.folder, 'commit', '--quiet', '-m', 'Open the shop');
    runGit(editor.folder, 'branch', 'base');
    writeFiles(editor.folder, { 'src/tax.ts': `${code('tax', 3)}export const vat = 20;\n` });
  });

  it('has a row for each source, and opens what is no file read-only', async () => {
    const { workbench, quickInput, activeEditor } = editor;
    await workbench.showViewContainer('Context Fit');
    await command('Load Set…');
    await quickInput.pick('work');
    await workbench.writeClipboard('Error: the total is wrong\n');
    await command('Add Clipboard Text');
    await expect
      .poll(() => files().labels())
      .toEqual([
        'diff since base',
        'set docs',
        'Clipboard',
        'git log',
        'Problems',
        'src',
        'cart.ts',
        'prices.ts',
      ]);
    expect(await files().description('cart.ts')).toMatch(/^\d+ · lines 10–40$/);
    expect(await budgetText()).toContain('1 in part as asked');

    await files().row('Clipboard').click();
    await expect.poll(() => activeEditor.title()).toBe('Clipboard.log');
    await activeEditor.append('typed');
    expect(await activeEditor.text()).toMatch(/^Error: the total is wrong\s*$/);
    await files().expand('set docs', 'docs', 'set api', 'diff since base');
    await files().row('tax.ts.diff').click();
    await expect.poll(() => activeEditor.title()).toBe('tax.ts.diff');
    expect(await activeEditor.text()).toContain('+export const vat = 20;');
  });

  it('caps a file, and takes prompts', async () => {
    const { quickInput, workbench } = editor;
    await files().contextMenu(['prices.ts'], 'Set Token Cap…');
    await quickInput.submit('2k');
    await expect.poll(() => files().description('prices.ts')).toMatch(/^[\d.]+k · cap 2k$/);
    await fromMenu('Choose Prompts…');
    await quickInput.row('Review').click();
    await quickInput.row('house').click();
    await workbench.screenshot('sidebar-prompts');
    await quickInput.widget.getByRole('button', { name: 'OK' }).click();
    await expect.poll(budgetText).toContain('Review, house');
    expect(await copy()).toMatch(/^<instructions>\nReview this code.*\n\nFollow the house rules\.\n/);
    expect(await workbench.notification('Copied').innerText()).toMatch(/2 in part as asked\)/);
    await workbench.screenshot('sidebar-rows');
  });

  it('pins, maps and unticks a set or a diff as one, and a member alone', async () => {
    await files().rowAction('set docs', 'Pin');
    await expect.poll(() => files().description('api.md')).toContain('pinned');
    await files().contextMenu(['set api', 'diff since base'], 'Map Only');
    await expect.poll(() => files().description('api.md')).toContain('map only');
    expect(await files().description('guide.md')).toContain('pinned');
    expect(await copy()).not.toContain('+export const vat');

    await files().setChecked('set docs', false);
    await expect.poll(() => files().description('set docs')).toBe('0/3');
    await files().setChecked('guide.md', true);
    await expect.poll(() => files().description('set docs')).toContain('1/3');
    await files().rowAction('faq.md', 'Remove');
    await expect.poll(() => files().description('set docs')).toContain('1/2');
    await clickIn('Removed faq.md', 'Undo');
    await files().row('faq.md').waitFor();
  });

  it('copies parts from the message and from the status bar', async () => {
    const { workbench, quickInput } = editor;
    await fromMenu('Copy in Parts…');
    await expect.poll(() => quickInput.input.inputValue()).toBe('89600');
    expect(await workbench.copiedBy(() => quickInput.submit('1k'))).toContain('Part 1 of');
    await workbench.statusBarItem('Copy Next Part (2/').waitFor();
    await workbench.screenshot('sidebar-parts');
    expect(await workbench.copiedBy(() => clickIn('Copied part 1', 'Copy Next Part'))).toContain('Part 2 of');
    const next = workbench.statusBarItem('Copy Next Part (3/');
    expect(await workbench.copiedBy(() => next.click())).toContain('Part 3 of');
  });

  it('saves through the dialog', async () => {
    const { quickInput, workbench, folder } = editor;
    const saved = path.join(folder, 'fitted-context.txt');
    await fromMenu('Save Fitted Context to File…');
    await expect.poll(() => quickInput.input.inputValue()).toBe(saved);
    expect(existsSync(saved)).toBe(false);
    await quickInput.input.press('Enter');
    await workbench.notification('Saved to fitted-context.txt').waitFor();
    expect(readFileSync(saved, 'utf8')).toBe(await copy());
  });

  it('undoes Clear, and has it all after a reload', async () => {
    const { workbench } = editor;
    const pack = await copy();
    await files().titleAction('Clear Selection');
    await files().welcomeButton('Add…').waitFor();
    await workbench.statusBarItem('Copy Next Part').waitFor({ state: 'hidden' });
    await files().titleAction(/^Undo/);
    await files().row('Clipboard').waitFor();
    await workbench.reload();
    await files().row('Clipboard').waitFor();
    expect(await copy()).toBe(pack);
  });

  it('says which source is bad, and lets its row be removed', async () => {
    runGit(editor.folder, 'branch', '--delete', 'base');
    await files().titleAction(/^Copy Fitted Context/);
    await editor.workbench.notification(/Nothing was copied.*base/).waitFor();
    await files().pane.locator('.message', { hasText: 'base' }).waitFor();
    await expect.poll(async () => (await budget()).getByRole('alert').innerText()).toContain('base');
    await expect.poll(() => files().description('diff since base')).toBe('not read');
    await editor.workbench.screenshot('sidebar-bad-source');
    await files().rowAction('diff since base', 'Remove');
    await expect.poll(() => files().description('cart.ts')).toContain('lines 10–40');
  });
});
