// One person's session on a branch. Each test goes on from the one before.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { runGit, writeFiles } from '../../support/folders';
import { blocksOf } from '../../support/packs';
import { chooseFromContextMenu, chooseFromOpenMenu } from '../support/pages/contextMenu';
import { TreeView } from '../support/pages/treeView';
import { useEditor } from '../support/useEditor';

const FILES = {
  'src/cart.ts': 'export const total = 1;\n',
  'src/till.ts': 'open();\n',
  'gone.txt': 'Bye.\n',
};

describe('git', () => {
  const editor = useEditor({ files: FILES, viewport: { width: 1400, height: 1000 } });
  const scm = () => new TreeView(editor.page, editor.page.locator('.scm-view').first());
  const message = (text: string) => editor.workbench.notification(text).waitFor();
  const git = (...args: string[]) => runGit(editor.folder, ...args);

  /** Copies from the message that confirms an addition, and starts afresh. */
  async function packedAfter(confirmation: string) {
    const { workbench } = editor;
    const copy = workbench.notification(confirmation).getByRole('button', { name: 'Copy', exact: true });
    const pack = await workbench.copiedBy(() => copy.click());
    await workbench.runCommand('Context Fit: Clear Selection');
    await workbench.clearNotifications();
    return [...blocksOf(pack).keys()].sort();
  }

  it('says that there are no commits yet', async () => {
    await editor.workbench.runCommand('Context Fit: Review Branch…');
    await message('has no commits yet');
  });

  it('reviews a branch against main in four actions', async () => {
    const { workbench, quickInput, folder } = editor;
    git('symbolic-ref', 'HEAD', 'refs/heads/main');
    git('add', '--all');
    git('commit', '-m', 'Open the shop');
    git('branch', 'earlier');
    git('tag', 'earl');
    git('switch', '-c', 'discount');
    writeFiles(folder, { 'src/cart.ts': 'export const total = 2;\n', 'yarn.lock': 'locked\n' });
    git('add', '--all');
    git('commit', '-m', 'Double the total');
    await workbench.showViewContainer('Context Fit');

    await editor.tree('Files').titleAction('Add…');
    await quickInput.pick(/Review Branch…/, 'Review');
    await quickInput.row('earlier').waitFor();
    await quickInput.input.press('Enter');
    await message('Added the diff and commits since main, the review prompt and 1 changed file (1 left out');
    const budget = await workbench.webview('Budget');
    const pack = await workbench.copiedBy(() =>
      budget.getByRole('button', { name: 'Copy', exact: true }).click(),
    );

    expect(pack).toMatch(/^<instructions>\nReview/);
    expect(Object.fromEntries(blocksOf(pack))).toEqual({
      '(commits since main)': expect.stringContaining('Double the total'),
      '(diff since main)/Other changes': expect.stringContaining('yarn.lock: added (lock file)'),
      '(diff since main)/src/cart.ts.diff': expect.stringContaining('-export const total = 1;'),
      'src/cart.ts': '1|export const total = 2;\n',
    });
  });

  it('says that a stack trace joins the review, and copies it alone in three actions', async () => {
    const { workbench, quickInput } = editor;
    const click = (text: string, name: string) =>
      workbench.notification(text).getByRole('button', { name, exact: true }).click();
    const budget = await workbench.webview('Budget');
    const copy = () =>
      workbench.copiedBy(() => budget.getByRole('button', { name: 'Copy', exact: true }).click());
    await workbench.clearNotifications();
    await budget.getByRole('textbox').fill('Is the total right?');
    await workbench.writeClipboard(
      'Error: shut\n    at open (/app/src/till.ts:1:1)\n    at node:internal/main:1:1',
    );

    await editor.tree('Files').titleAction('Add…');
    await quickInput.pick(/Files Named in Clipboard/, 'Files Named');
    const joined = 'Your earlier selection and task are still there.';
    await message(joined);
    await workbench.screenshot('second-job');
    const pack = await workbench.copiedBy(() => click(joined, 'Copy Only This'));
    expect([...blocksOf(pack).keys()].sort()).toEqual(['(Stack trace)', 'src/till.ts']);
    expect(pack).not.toMatch(/Review|total right/);

    await click('Kept only the stack trace', 'Undo');
    await editor.tree('Files').row('cart.ts').waitFor();
    expect(await copy()).toContain('Is the total right?');

    await workbench.clearNotifications();
    await workbench.runCommand('Context Fit: Review Branch…');
    await quickInput.pick('main');
    await click(joined, 'Only This');
    await message('Kept only the review against main');
    expect(await copy()).not.toMatch(/till\.ts|total right/);
  });

  it('keeps an unticked file and its diff out of the next review', async () => {
    const { workbench, quickInput } = editor;
    await workbench.clearNotifications();
    await editor.tree('Files').setChecked('cart.ts', false);
    await workbench.runCommand('Context Fit: Review Branch…');
    await quickInput.pick('main');
    expect(await packedAfter('0 changed files (2 left out')).toEqual([
      '(commits since main)',
      '(diff since main)/Other changes',
    ]);
  });

  it('takes a typed ref or a tag that a branch name contains, and says what is wrong with a bad one', async () => {
    const { workbench, quickInput } = editor;
    const addDiffSince = async (ref: string, row = 'Use What Is Typed') => {
      await workbench.runCommand('Context Fit: Add Diff…');
      await quickInput.row('Staged').waitFor();
      await quickInput.input.fill(ref);
      await quickInput.row(row).and(editor.page.locator('.focused')).waitFor();
      await quickInput.input.press('Enter');
    };
    await addDiffSince('--all');
    await message('a ref cannot start with "-"');
    await addDiffSince('HEAD~1');
    expect(await packedAfter('Added the diff of 2 files')).toContain('(diff since HEAD~1)/src/cart.ts.diff');
    await addDiffSince('earl', 'earl');
    expect(await packedAfter('(since earl)')).toContain('(diff since earl)/src/cart.ts.diff');
  });

  it('adds files and diffs from the Source Control view', async () => {
    const { workbench, folder } = editor;
    writeFiles(folder, { 'src/till.ts': 'close();\n', 'notes.txt': 'New.\n', 'yarn.lock': 'relocked\n' });
    rmSync(path.join(folder, 'gone.txt'));
    git('add', 'src/till.ts');
    await workbench.showViewContainer('Source Control');
    await workbench.runCommand('Git: Refresh');
    const group = (name: string) =>
      scm().pane.locator('.resource-group .name').getByText(name, { exact: true });

    await chooseFromContextMenu(group('Staged Changes'), 'Add Diff to Context Fit');
    expect(await packedAfter('Added the diff of 1 file (staged)')).toEqual([
      '(staged diff)/src/till.ts.diff',
    ]);
    await chooseFromContextMenu(group('Changes'), 'Add Diff to Context Fit');
    expect(await packedAfter('Added the diff of 4 files (uncommitted)')).toContain(
      '(uncommitted diff)/gone.txt.diff',
    );
    await chooseFromContextMenu(group('Changes'), 'Add to Context Fit');
    expect(await packedAfter('Added 1 changed file (1 left out')).toEqual(['notes.txt']);
    await chooseFromContextMenu(scm().row('yarn.lock').locator('.label-name'), 'Add to Context Fit');
    expect(await packedAfter('Added 1 changed file.')).toEqual(['yarn.lock']);
  });

  it("reviews the branch from that view's title", async () => {
    const { page, quickInput } = editor;
    const header = page
      .locator('.pane', { has: page.locator('.scm-view') })
      .locator('.pane-header')
      .first();
    await header.hover();
    await header.getByRole('button', { name: 'More Actions' }).click();
    await chooseFromOpenMenu(page, 'Review Branch…');
    await quickInput.pick('earlier');
    expect(await packedAfter('Added the diff and commits since earlier')).toContain('notes.txt');
  });
});
