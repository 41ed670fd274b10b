// One person's sets, in a folder that they do not trust. Each test goes on from the one before.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { useEditor } from '../support/useEditor';

const NAME = '.vscode/context-fit.json';

describe('saved sets in Restricted Mode', () => {
  const editor = useEditor({
    files: {
      'src/a.ts': 'export const a = 1;\n',
      'docs/guide.md': '# The guide\n',
      [NAME]: '{\n  "version": 1,\n  // Ours\n  "sets": { "docs": { "include": ["docs"] } }\n}\n',
    },
    trusted: false,
  });
  const files = () => editor.tree('Files');
  const stored = () => readFileSync(path.join(editor.folder, NAME), 'utf8');
  const command = (title: string) => editor.workbench.runCommand(`Context Fit: ${title}`);

  it('saves a selection that holds a set, and says what it left out', async () => {
    const { explorer, workbench, quickInput } = editor;
    await workbench.statusBarItem('Restricted Mode').waitFor();
    await explorer.contextMenu(['src'], 'Add to Context Fit');
    await workbench.showViewContainer('Context Fit');
    await command('Add Set…');
    await quickInput.pick('docs');
    await files().row(/docs/).first().waitFor();
    await workbench.writeClipboard('pasted words');
    await command('Add Clipboard Text');
    await workbench.notification(/Added .*(clipboard|text|line)/i).waitFor();
    await command('Save Selection as Set…');
    await quickInput.widget.getByText('A name for the set').waitFor();
    await quickInput.submit('login');
    await workbench.notification(/Saved the set "login"\. Not saved: .* \(pasted text\)/).waitFor();
    await workbench.screenshot('sets-saved');
    expect(stored()).toMatch(/\/\/ Ours[^]*"login".*"set": "docs".*"src"/);
  });

  it('asks again about it in three actions', async () => {
    const { workbench, quickInput } = editor;
    await command('Clear Selection');
    await workbench.reload();
    await workbench.showViewContainer('Context Fit');
    await files().titleAction('Add…');
    await quickInput.pick(/Load login/, 'login');
    const copy = workbench.notification('Loaded the set "login"').getByRole('button', { name: 'Copy' });
    const pack = await workbench.copiedBy(() => copy.click());
    for (const text of ['export const a = 1;', '# The guide']) expect(pack).toContain(text);
    expect(pack).not.toContain('pasted words');
  });

  it('renames a set, and names its users before it deletes it', async () => {
    const { workbench, quickInput, page } = editor;
    await command('Rename Set…');
    await quickInput.pick('docs');
    await quickInput.widget.getByText('A name for the set').waitFor();
    await quickInput.submit('manual');
    await files()
      .row(/manual/)
      .waitFor();
    await command('Delete Set…');
    await quickInput.pick('manual');
    await page.getByRole('dialog').getByText('It will be taken out of "login" too.').waitFor();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await workbench.notification('Deleted the set "manual"').waitFor();
    expect(stored()).not.toContain('manual');
  });

  it('leads from Add… to a syntax error', async () => {
    writeFileSync(path.join(editor.folder, NAME), stored().replace('1,', '1'));
    await command('Add…');
    await editor.quickInput.pick(/Fix Saved Sets/, 'sets');
    await editor.workbench.notification(`${NAME}:4:3: Syntax error: comma expected.`).waitFor();
    await editor.workbench.statusBarItem('Ln 4, Col 3').waitFor();
    await editor.workbench.screenshot('sets-mistake');
  });
});
