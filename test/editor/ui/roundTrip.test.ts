// A conversation on a chat site: copy, apply the answer, follow up, undo.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeFiles } from '../../support/files';
import { useEditor } from '../support/useEditor';

const code = (name: string) =>
  Array.from({ length: 400 }, (_, n) => `export const ${name}${n} = compute(${n});\n`).join('');
const FILES = {
  'cart.ts': code('cart'),
  'till.ts': code('till').replaceAll('\n', '\r\n'),
  'tax.ts': code('tax'),
};
const NAMES = Object.keys(FILES);
const block = (file: string, before: string, after: string) =>
  `**${file}**\n\`\`\`ts\n<<<<<<< SEARCH\n${before}\n=======\n${after}\n>>>>>>> REPLACE\n\`\`\`\n`;

describe('the round trip', () => {
  const editor = useEditor({
    files: FILES,
    settings: { 'contextFit.budget.tokens': 3000 },
  });
  const stored = (name: string) => readFileSync(path.join(editor.folder, name), 'utf8');
  const budgetButton = async (name: string) =>
    (await editor.workbench.webview('Budget')).getByRole('button', { name, exact: true });
  const edited = (text: string) => text.replaceAll('compute(2);', 'compute(-2);');
  let pack: string;

  async function offer(answer: string) {
    await editor.workbench.writeClipboard(answer);
    await (await budgetButton('Apply Edits')).click();
  }

  it('shows a returned pack as diffs, and applies it on Enter', async () => {
    const { workbench, quickInput, page } = editor;
    await workbench.runCommand('Context Fit: Add Workspace');
    await workbench.showViewContainer('Context Fit');
    pack = await workbench.copiedBy(() => workbench.runCommand('Context Fit: Copy Fitted Context'));
    expect(pack.match(/^\[lines \d+-\d+ omitted/gm)!.length).toBeGreaterThanOrEqual(3);
    await workbench.clearNotifications();

    await offer(`Here you are.\n\n${edited(pack.slice(pack.indexOf('<file')))}`);
    await quickInput.row('till.ts').waitFor();
    await page.locator('.multiDiffEntry .view-line', { hasText: '-2' }).first().waitFor();
    await workbench.screenshot('edits-review');
    expect(stored('cart.ts')).toBe(FILES['cart.ts']);
    await page.keyboard.press('Enter');
    await workbench.notification('Changed 3 files').waitFor();
    expect(NAMES.map(stored)).toEqual(Object.values(FILES).map(edited));
    await expect.poll(() => editor.activeEditor.title()).toBe('cart.ts');
    await workbench.screenshot('edits-applied');
  });

  it('takes it all back with the Undo key, and applies it only once', async () => {
    const { workbench, quickInput, page } = editor;
    await page.keyboard.press('ControlOrMeta+Z');
    await workbench.notification('Undid the edits to 3 files').waitFor();
    expect(NAMES.map(stored)).toEqual(Object.values(FILES));
    await workbench.clearNotifications();
    await offer(edited(pack));
    await quickInput.row('till.ts').waitFor();
    await page.keyboard.press('Enter');
    await workbench.notification('Changed 3 files').waitFor();
    await offer(edited(pack));
    await workbench.notification('as the answer has them already').waitFor();
  });

  it('follows up with the changes alone, and undoes them, after a reload', async () => {
    const { workbench } = editor;
    await workbench.reload();
    const followUp = await workbench.copiedBy(async () => (await budgetButton('Copy Follow-Up')).click());
    expect(followUp.match(/compute\(-2\)/g)).toHaveLength(3);
    expect(followUp.length).toBeLessThan(pack.length / 4);
    await (await workbench.webview('Budget')).getByText(/in 2 packs, 3% of the window/).waitFor();
    await workbench.screenshot('follow-up');
    await workbench.runCommand('Context Fit: Undo Applied Edits');
    await expect.poll(() => NAMES.map(stored)).toEqual(Object.values(FILES));
    await workbench.clearNotifications();
  });

  it('takes files one by one, leaves unsaved text unsaved, and offers a repair request', async () => {
    const { workbench, quickInput, activeEditor } = editor;
    await activeEditor.append('// unsaved\n');
    await offer(
      block('cart.ts', '// unsaved', '// edited') +
        block('till.ts', 'export const till7 = compute(7);', 'export const till7 = 7;') +
        block('tax.ts', 'export const tax7 = other(7);', 'export const tax7 = 7;') +
        block('new/note.ts', '', 'export {};'),
    );
    await quickInput.row('till.ts').click();
    await workbench.screenshot('edits-partial');
    await quickInput.widget.getByRole('button', { name: 'OK' }).click();
    const message = workbench.notification(/Changed 2 files.*Refused: tax\.ts/);
    const repair = await workbench.copiedBy(() =>
      message.getByRole('button', { name: 'Copy Repair Request' }).click(),
    );
    expect(repair).toContain('export const tax7 = compute(7);');
    expect(NAMES.map(stored)).toEqual(Object.values(FILES));
    expect(stored('new/note.ts')).toBe('export {};\n');
    expect(await activeEditor.text()).toBe(`${FILES['cart.ts']}// edited\n`);
    await workbench.runCommand('Context Fit: Undo Applied Edits');
    await expect.poll(() => existsSync(path.join(editor.folder, 'new'))).toBe(false);
    await expect.poll(() => activeEditor.text()).toBe(`${FILES['cart.ts']}// unsaved\n`);
    await workbench.clearNotifications();
  });

  it('lets a second answer replace a review, and leaves no tab of a file that it moved', async () => {
    const { workbench, quickInput, page } = editor;
    const tabs = (name: string) => page.locator('.tabs-container .tab', { hasText: name });
    await offer(block('till.ts', 'export const till7 = compute(7);', 'export const till7 = 7;'));
    await quickInput.row('till.ts').waitFor();
    await offer('*** Begin Patch\n*** Update File: tax.ts\n*** Move to: duty.ts\n*** End Patch\n');
    await quickInput.row('tax.ts').waitFor();
    await page.keyboard.press('Enter');
    await tabs('duty.ts').waitFor();
    await workbench.notification('tax.ts (now duty.ts)').getByRole('button', { name: 'Undo' }).click();
    await workbench.notification('Undid the edits to 1 file: tax.ts').waitFor();
    await tabs('duty.ts').waitFor({ state: 'detached' });
    expect(NAMES.map(stored)).toEqual(Object.values(FILES));
    await workbench.clearNotifications();
  });

  it('writes nothing if a file changes during the review, and starts afresh', async () => {
    const { workbench, quickInput, page } = editor;
    await offer(block('tax.ts', 'export const tax7 = compute(7);', 'export const tax7 = 7;'));
    await quickInput.row('tax.ts').waitFor();
    writeFiles(editor.folder, { 'tax.ts': 'mine\n' });
    await page.keyboard.press('Enter');
    await workbench.notification('tax.ts has changed in the meantime').waitFor();
    expect(stored('tax.ts')).toBe('mine\n');
    await (await budgetButton('Start afresh')).click();
    await (await budgetButton('Copy Follow-Up')).waitFor({ state: 'hidden' });
  });
});
