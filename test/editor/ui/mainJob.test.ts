// One person's session, from an empty view to a reload. Each test goes on from the one before.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { referenceCount } from '../../support/counters';
import { eventually } from '../../support/eventually';
import { startEmbeddingsServer } from '../support/modelServers';
import { chooseFromOpenMenu } from '../support/pages/contextMenu';
import { activityBarTab } from '../support/pages/workbench';
import { useEditor } from '../support/useEditor';

const code = (name: string, lines: number) =>
  Array.from({ length: lines }, (_, n) => `export const ${name}${n} = compute(${n});\n`).join('');

const ODD_NAME = '[x](y) <b>$(zap) #1%.txt';
const FILES = {
  '.gitignore': '*.log\n',
  '.vscode/settings.json': '{ "contextFit.model": "gpt-4o-mini" }',
  'README.md': '# Shop\n',
  'notes.txt': 'Remember the milk.\n',
  'todo.txt': 'Ship it.\n',
  [ODD_NAME]: 'An odd name.\n',
  'src/big.ts': code('big', 12_000),
  'src/medium.ts': code('medium', 200),
  'src/small.ts': code('small', 5),
  'src/debug.log': 'ignored text',
  'src/logo.png': new Uint8Array([137, 80, 78, 71, 0, 0, 0, 0]),
};
const TASK = 'Why is [checkout](command:x) slow?';

describe('the main job', () => {
  const editor = useEditor({ files: FILES, viewport: { width: 1400, height: 1100 } });
  const files = () => editor.tree('Files');
  const budget = () => editor.workbench.webview('Budget');
  const budgetText = async () => (await budget()).locator('body').innerText();
  const click = async (name: string | RegExp) =>
    (await budget()).getByRole('button', { name, exact: true }).click();
  const copy = () => editor.workbench.copiedBy(() => click('Copy'));
  const message = (text: string) => editor.workbench.notification(text).innerText();

  const chatInput = () => editor.page.locator('.interactive-input-part');
  const typedInChat = async () => (await chatInput().innerText()).replaceAll('\u00a0', ' ');

  async function chooseModel(name: string) {
    await click(/^Model: /);
    await editor.quickInput.pick(name);
    await expect.poll(budgetText).toContain(`${name}\n`);
  }

  /** Resting on our icon opens the views in mid-drag. */
  async function dragFromExplorer(...names: string[]) {
    const { page } = editor;
    await editor.explorer.select(...names);
    await page.mouse.down();
    const icon = (await activityBarTab(page, 'Context Fit').boundingBox())!;
    await eventually(async () => {
      await page.mouse.move(icon.x + 30, icon.y + icon.height / 2);
      await page.mouse.move(icon.x + 20, icon.y + icon.height / 2);
      await files().pane.waitFor({ timeout: 300 });
    });
    const pane = (await files().pane.boundingBox())!;
    await page.mouse.move(pane.x + pane.width / 2, pane.y + pane.height - 40, { steps: 5 });
    await page.mouse.up();
  }

  it('starts from the empty view', async () => {
    await editor.workbench.showViewContainer('Context Fit');
    await files().welcomeButton('Add…').waitFor();
    const titleActions = files().pane.locator('.pane-header .action-label');
    const names = await titleActions.evaluateAll((actions) => actions.map(({ ariaLabel }) => ariaLabel));
    expect(names.join()).toContain('More Actions');
    expect(names.join()).not.toMatch(/Copy|Sort|Clear/);
    await files().welcomeLink('whole workspace').click();
    await files().row('README.md').waitFor();
    await files().titleAction('Clear Selection');
    await files().welcomeLink('whole workspace').waitFor();
  });

  it('adds from the Explorer, by a key, from a tab and by dragging', async () => {
    const { explorer, activeEditor, page } = editor;
    await explorer.contextMenu(['README.md', 'src'], 'Add to Context Fit');
    await explorer.open('notes.txt');
    await page.keyboard.press(process.platform === 'darwin' ? 'Control+Meta+X' : 'Shift+Alt+X');
    await explorer.open('todo.txt');
    await activeEditor.tabContextMenu('Add to Context Fit');

    // Nothing shows what a drag carries, and the Explorer may have dropped its selection just before.
    await eventually(async () => {
      await dragFromExplorer(ODD_NAME, '.gitignore');
      for (const name of [ODD_NAME, '.gitignore']) await files().row(name).waitFor({ timeout: 5000 });
    });
    await expect
      .poll(() => files().labels())
      .toEqual([
        'src',
        'big.ts',
        'debug.log',
        'logo.png',
        'medium.ts',
        'small.ts',
        '.gitignore',
        ODD_NAME,
        'notes.txt',
        'README.md',
        'todo.txt',
      ]);
  });

  it('shows tokens, cuts and reasons, with names as plain text', async () => {
    expect(await files().description('small.ts')).toBe(`${referenceCount(FILES['src/small.ts'])}`);
    expect(await files().description('big.ts')).toMatch(/^1\d\dk → 8\d(\.\d)?k$/);
    expect(await files().description('debug.log')).toBe('ignored by git');
    expect(await files().description('logo.png')).toBe('binary file');
    expect(await files().tooltip('big.ts')).toContain('exceeds the 89,600-token budget');
    await expect.poll(() => files().tooltip(ODD_NAME)).toContain(ODD_NAME);
  });

  it('unticks, pins, removes and sorts, several rows at once', async () => {
    await files().setChecked('small.ts', false);
    await expect.poll(() => files().description('src')).toContain('2/3');
    expect(await copy()).not.toContain('small0');
    await files().setChecked('small.ts', true);
    await expect.poll(() => files().description('src')).not.toContain('/');

    await files().contextMenu(['medium.ts', 'README.md'], 'Pin');
    await expect.poll(() => files().description('README.md')).toContain('pinned');
    await files().select();
    await files().rowAction('README.md', 'Unpin');
    await expect.poll(() => files().description('README.md')).not.toContain('pinned');

    await files().select(ODD_NAME, '.gitignore');
    await editor.page.keyboard.press(process.platform === 'darwin' ? 'Meta+Backspace' : 'Delete');
    await files().row(ODD_NAME).waitFor({ state: 'detached' });
    await files().rowAction('todo.txt', 'Remove');
    await files().titleAction('More Actions');
    await chooseFromOpenMenu(editor.page, 'Sort by Tokens');
    await expect
      .poll(() => files().labels())
      .toEqual(['src', 'big.ts', 'medium.ts', 'small.ts', 'debug.log', 'logo.png', 'notes.txt', 'README.md']);
  });

  it.each([
    ['GPT-4', 'cl100k_base', 5_734],
    ['GPT-4o', 'o200k_base', 89_600],
  ] as const)('copies a context that fits %s, and shows the same number', async (model, encoding, limit) => {
    await chooseModel(model);
    const workspaceSettings = readFileSync(path.join(editor.folder, '.vscode/settings.json'), 'utf8');
    expect(JSON.parse(workspaceSettings)).toEqual({ 'contextFit.model': model.toLowerCase() });
    await (await budget()).getByRole('textbox', { name: 'Task' }).fill(TASK);
    const pack = await copy();
    const tokens = referenceCount(pack, encoding);
    expect(tokens).toBeLessThanOrEqual(limit);
    expect(tokens).toBeGreaterThanOrEqual(0.95 * limit);
    expect(pack).toContain(TASK);
    expect(pack).toContain(FILES['src/medium.ts']);
    expect(pack).not.toContain('ignored text');

    const figure = tokens.toLocaleString('en');
    const said = await message(`Copied ${figure} of`);
    expect(said).toMatch(/\d cut/);
    expect(said.replaceAll('\u200b', '')).toContain(TASK);
    await expect.poll(budgetText).toContain(`${figure} / ${limit.toLocaleString('en')}`);
    await editor.workbench.statusBarItem(`/ ${(limit / 1000).toFixed(1)}k`).waitFor();
  });

  it('switches among the three budget profiles', async () => {
    const choose = async (profile: string) => {
      await click(/^Budget: /);
      await editor.quickInput.pick(profile);
    };
    for (const [answer, expected] of [
      ['10%', '12,800'],
      ['9k', '9,000'],
    ]) {
      await choose('Custom…');
      await editor.quickInput.widget.getByText('Custom Budget').waitFor();
      await editor.quickInput.submit(answer);
      await expect.poll(budgetText).toContain(`/ ${expected}`);
    }
    await choose('Long Conversation');
    await expect.poll(budgetText).toContain('/ 38,400');
  });

  it('copies by a key, previews the same text read-only, and diffs a cut file', async () => {
    const { workbench, activeEditor, page } = editor;
    await activeEditor.focus();
    const key = process.platform === 'darwin' ? 'Control+Meta+Y' : 'Shift+Alt+Y';
    const pack = await workbench.copiedBy(() => page.keyboard.press(key));
    await click('Preview');
    await expect.poll(() => activeEditor.title()).toContain('Fitted Context');
    await activeEditor.append('typed');
    expect(await activeEditor.text()).toBe(pack);

    await files().row('big.ts').click();
    await expect.poll(() => activeEditor.isDiff()).toBe(true);
    expect(await activeEditor.title()).toBe('big.ts (original ↔ kept)');
    await page.locator('.monaco-diff-editor .line-delete').first().waitFor();
  });

  it('sends to Chat, fitted to an attachment and not submitted', async () => {
    await editor.workbench.clearNotifications();
    await click('Send to Chat');
    await editor.quickInput.pick('Attachment in Chat');
    const attachment = chatInput().locator('.chat-attached-context-attachment', {
      hasText: 'fitted-context.txt',
    });
    // The first opening of Chat loads much of the workbench.
    await attachment.waitFor({ timeout: 90_000 });
    expect(await message('Attached')).toContain('21,333 tokens, less than your budget of 38,400');
    await expect.poll(typedInChat).toContain('Why is');
    expect(await editor.page.locator('.interactive-request').count()).toBe(0);

    const data = path.join(editor.folder, '..', 'data');
    const name = readdirSync(data, { recursive: true, encoding: 'utf8' }).find((file) =>
      file.endsWith('fitted-context.txt'),
    );
    const tokens = referenceCount(readFileSync(path.join(data, name!), 'utf8'));
    expect(tokens).toBeLessThanOrEqual(21_333);
    expect(tokens).toBeGreaterThanOrEqual(0.95 * 21_333);
  });

  it('remembers another choice, and types the task in after @fit', async () => {
    await editor.workbench.runCommand('Context Fit: Choose Where Send to Chat Goes');
    await editor.quickInput.pick('@fit in Chat');
    const settings = path.join(editor.folder, '../data/User/settings.json');
    await expect.poll(() => readFileSync(settings, 'utf8')).toContain('"participant"');
    await eventually(async () => {
      await click('Send to Chat');
      await expect.poll(typedInChat, { timeout: 5000 }).toContain('@fit Why is');
    });
    expect(await editor.page.locator('.interactive-request').count()).toBe(0);
  });

  it('offers Copy and our panel where there is no Chat view', async () => {
    await editor.workbench.updateSettings({ 'chat.disableAIFeatures': true });
    await editor.page.locator('.interactive-input-part').waitFor({ state: 'hidden' });
    await click('Send to Chat');
    const offer = (name: string) =>
      editor.workbench.notification('no Chat view').getByRole('button', { name }).click();
    expect(await editor.workbench.copiedBy(() => offer('Copy Fitted Context'))).toContain(TASK);

    await click('Send to Chat');
    await offer('Use the Panel');
    await editor.chat.ready();
    await expect.poll(() => editor.chat.input.inputValue()).toBe(TASK);
    await editor.workbench.runCommand('View: Close Editor');
  });

  it('copies the clicked files in one step, and keeps the selection, pins and task over a reload', async () => {
    const { workbench, explorer } = editor;
    const before = await copy();
    const oneStep = await workbench.copiedBy(() => explorer.contextMenu(['todo.txt'], 'Copy Fitted Context'));
    expect(oneStep).toContain('Ship it.');
    expect(oneStep).not.toContain('big0');

    await workbench.reload();
    await workbench.statusBarItem('/ 38.4k').click();
    await expect.poll(() => files().description('medium.ts')).toContain('pinned');
    expect(await (await budget()).getByRole('textbox', { name: 'Task' }).inputValue()).toBe(TASK);
    expect(await copy()).toBe(before);
  });

  it('advises on the task, and says why a part is kept', async () => {
    const task = (await budget()).getByRole('textbox', { name: 'Task' });
    await expect.poll(budgetText).toContain('The task matches nothing');
    await task.fill('');
    await expect.poll(budgetText).toContain('Write a task');
    await task.fill('Why is big7000 wrong?');
    await expect.poll(() => files().tooltip('big.ts')).toMatch(/Kept for the task:\s+• Lines? \d/);
    expect(await budgetText()).toMatch(/^(?!.*(Write a task|matches nothing)).*Most kept/s);
  });

  it('makes rows map only, and then the whole pack', async () => {
    await files().contextMenu(['small.ts', 'notes.txt'], 'Map Only');
    await expect.poll(budgetText).toContain('2 map only');
    await expect.poll(() => files().description('notes.txt')).toContain('map only');
    await files().contextMenu(['notes.txt'], 'Include Text');
    await expect.poll(budgetText).toContain('1 map only');

    await files().titleAction('More Actions');
    await chooseFromOpenMenu(editor.page, 'Toggle Map Only');
    await editor.workbench.statusBarItem('map only').waitFor();
    expect(await copy()).not.toContain('compute(7000)');
    await click('Turn off Map Only');
    expect(await copy()).toContain('compute(7000)');
  });

  it('asks for a task in the empty view, and adds the suggested files', async () => {
    const { quickInput } = editor;
    await files().titleAction('Clear Selection');
    await files().welcomeLink('files for a task').click();
    await quickInput.submit('Remember the milk');
    expect(await quickInput.row('notes.txt').innerText()).toMatch(/\d tokens.* · 1: Remember the milk\./s);
    await quickInput.input.press('Enter');
    await expect.poll(() => files().labels()).toEqual(['notes.txt']);
  });

  it('sends the API key to its own URL alone, and shows a failing endpoint in the Budget view', async () => {
    const { workbench, quickInput } = editor;
    const server = await startEmbeddingsServer();
    onTestFinished(server.close);
    const useUrl = (url: string) =>
      workbench.updateSettings(
        { 'contextFit.embeddings.url': url, 'contextFit.embeddings.model': 'm' },
        'Remote',
      );
    async function setKey(key: string, outcome: string) {
      await workbench.runCommand('Context Fit: Set Embeddings API Key');
      await quickInput.widget.getByText('secret storage').waitFor();
      await quickInput.submit(key);
      await workbench.notification(outcome).waitFor();
    }
    const lastRequest = () => server.requests.at(-1);

    server.status = 401;
    await useUrl(server.url);
    await workbench.runCommand('Context Fit: Add Workspace');
    await expect.poll(async () => (await budget()).getByRole('alert').innerText()).toContain('401');
    await setKey('test-key', 'is stored');
    await expect.poll(() => lastRequest()?.authorization).toBe('Bearer test-key');

    await useUrl(`${server.url}/other`);
    await expect.poll(lastRequest).toMatchObject({ path: '/v1/other/embeddings', authorization: undefined });
    await useUrl(server.url);
    await expect.poll(() => lastRequest()?.authorization).toBe('Bearer test-key');
    await setKey('', 'is removed');
    await expect.poll(lastRequest).toMatchObject({ path: '/v1/embeddings', authorization: undefined });
  });
});
