// One person's session in a folder that they do not trust yet. Each test goes on from the one before.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { createTemporaryFolder, removeFolder } from '../../support/files';
import { fakeGithubToken } from '../../support/secrets';
import { useEditor } from '../support/useEditor';

const TOKENS = [fakeGithubToken(1), fakeGithubToken(2)];
const ODD_NAMES = ['"a" #1 100%.txt', '<img src=x> $(zap).txt', 'caf\u00e9.txt', 'the\u0301.txt'];
const FILES = {
  '.gitignore': '*.log\n',
  'app/(shop)/[id]/page.tsx': 'export default function Page() {}\n',
  'debug.log': 'ignored text',
  'logo.png': new Uint8Array([137, 80, 78, 71, 0, 0, 0, 0]),
  'two\nlines.txt': 'A name of two lines.\n',
  'yarn.lock': 'locked text',
  '$(key).txt': `Tokens:\n${TOKENS.join('\n')}\n`,
  ...Object.fromEntries(ODD_NAMES.map((name) => [name, 'A file with an odd name.\n'])),
};

/** Puts a `git` that records its calls first on the editor's PATH, and returns a reader of them. */
function useRecordingGit() {
  let folder: string;
  beforeAll(() => {
    folder = createTemporaryFolder();
    const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    const script = (name: string, text: string) =>
      writeFileSync(path.join(folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
    script('git', `echo "$*" >> '${folder}/calls'; exec '${git}' "$@"`);
    // The editor takes its PATH from a login shell, which may reset it.
    script('shell', 'for command; do :; done; exec /bin/sh -c "$command"');
    writeFileSync(path.join(folder, 'calls'), '');
    vi.stubEnv('PATH', `${folder}${path.delimiter}${process.env.PATH}`);
    vi.stubEnv('SHELL', path.join(folder, 'shell'));
  });
  afterAll(() => {
    vi.unstubAllEnvs();
    removeFolder(folder);
  });
  // The first call is the test's own, which made the repository.
  return () => readFileSync(path.join(folder, 'calls'), 'utf8').replace(/^.* init --quiet\n/, '');
}

describe('an untrusted folder', () => {
  const gitCalls = useRecordingGit();
  const editor = useEditor({
    files: FILES,
    trusted: false,
    settings: { 'git.enabled': false },
    viewport: { width: 1400, height: 1100 },
  });
  const files = () => editor.tree('Files');
  const budget = () => editor.workbench.webview('Budget');
  const click = async (name: string | RegExp) =>
    (await budget()).getByRole('button', { name, exact: true }).click();
  const copy = () => editor.workbench.copiedBy(() => click('Copy'));
  const leaked = (pack: string) => TOKENS.filter((token) => pack.includes(token));
  const colourOf = (label) => label.evaluate((element) => getComputedStyle(element).color);

  it('shows awkward names as text', async () => {
    await editor.workbench.statusBarItem('Restricted Mode').waitFor();
    await editor.workbench.showViewContainer('Context Fit');
    await files().welcomeLink('whole workspace').click();
    await expect
      .poll(() => files().labels())
      .toEqual(expect.arrayContaining([...ODD_NAMES, 'app/(shop)/[id]', 'two\u23celines.txt']));
    await expect.poll(() => files().tooltip(ODD_NAMES[1])).toContain(ODD_NAMES[1]);
    const text = await (await budget()).locator('.largest').textContent();
    for (const name of [...ODD_NAMES, 'app/(shop)/[id]', 'two\nlines.txt']) expect(text).toContain(name);
  });

  it('dims skipped files, though not in the Explorer, and includes one anyway', async () => {
    const { explorer, workbench } = editor;
    const colours = (tree) =>
      Promise.all(['yarn.lock', '.gitignore'].map((name) => colourOf(tree.row(name).locator('.label-name'))));
    expect(await files().description('debug.log')).toBe('ignored by git');
    expect(await files().description('yarn.lock')).toBe('lock file');
    await expect.poll(async () => new Set(await colours(files())).size).toBe(2);
    await explorer.show();
    expect(new Set(await colours(explorer)).size).toBe(1);

    await workbench.showViewContainer('Context Fit');
    await files().row('logo.png').hover();
    await files().row('logo.png').getByRole('button', { name: 'Remove' }).waitFor();
    expect(await files().row('logo.png').getByRole('button', { name: 'Include Anyway' }).count()).toBe(0);
    await files().rowAction('yarn.lock', 'Include Anyway');
    await files().checkbox('yarn.lock').waitFor();
    expect(await copy()).toContain('locked text');
  });

  it('says what it redacted and where, and lets a finding be allowed and redacted again', async () => {
    const { workbench, quickInput, page } = editor;
    await workbench.notification('2 secrets redacted').waitFor();
    await (await budget()).getByText('2 secrets redacted').click();
    await click(/^\$\(key\)\.txt:3: /);
    await workbench.statusBarItem('Ln 3, Col 1').waitFor();
    await click(/^Allow .*:3$/);
    await (await budget()).getByText('1 secret redacted, 1 allowed').waitFor();
    expect(leaked(await copy())).toEqual([TOKENS[1]]);

    await editor.activeEditor.focus();
    await workbench.runCommand('Context Fit: Review Secrets');
    await quickInput.row(/^\$\u200b\(key\)\.txt:3$/).click();
    await page.getByRole('button', { name: 'OK', exact: true }).click();
    await (await budget()).getByText('2 secrets redacted').waitFor();
    expect(leaked(await copy())).toEqual([]);
  });

  it('lets the Budget view run no inline script and load nothing else', async () => {
    const body = (await budget()).locator('body');
    await body.evaluate(() => {
      const refused: string[] = (window['refused'] = []);
      document.addEventListener('securitypolicyviolation', (event) => refused.push(event.effectiveDirective));
      document.body.append(Object.assign(document.createElement('script'), { textContent: 'void 0' }));
      new Image().src = 'data:,';
      fetch('data:,').catch(() => {});
    });
    await expect
      .poll(() => body.evaluate(() => window['refused'].toSorted()))
      .toEqual(['connect-src', 'img-src', 'script-src-elem']);
  });

  it('has started no git, and asks git once the folder is trusted', async () => {
    expect(await editor.workbench.commandsMatching('Context Fit: Review')).toEqual([
      'Context Fit: Review Secrets',
    ]);
    await editor.workbench.runCommand('Workspaces: Manage Workspace Trust');
    expect(gitCalls()).toBe('');
    await editor.page
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await expect.poll(gitCalls).toContain('ls-files');
  });
});
