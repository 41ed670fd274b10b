import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setAllowedSecrets } from '../../../src/engine/selection/selection';
import { EMPTY_RECORD, withPack } from '../../../src/engine/sent/record';
import { uriOfPath } from '../../../src/node/platform/disk';
import { addDiff } from '../../../src/node/sources/git/gitDiff';
import { folderWith, repositoryWith, runGit, writeFiles } from '../../support/folders';
import { blocksOf } from '../../support/packs';
import { cli, localPacker, outcomes, requestFor } from '../../support/product';
import { fakeCharacters as any } from '../../support/secrets';
import { toolsIn } from '../tools/call';

const VALUE = `${any(9)}7${any(8)}`;
const HIDDEN = '[REDACTED: secret found elsewhere]';
const FILES = { '.env': `MAPS_KEY=${VALUE}\n`, 'app.js': `start();\nconnect("${VALUE}");\nstop();\n` };

function committed(files: Record<string, string>) {
  const root = repositoryWith(files);
  runGit(root, 'add', '.');
  runGit(root, 'commit', '-m', 'First');
  return root;
}

test('a value is redacted in every file, follows its source, and is allowed file by file', async () => {
  const root = folderWith(FILES);
  const [packer, request] = [localPacker(), requestFor(root)];
  const { text, report } = await packer.pack(request);
  expect(blocksOf(text).get('app.js')).toBe(FILES['app.js'].replace(VALUE, HIDDEN));
  const [{ line, id }] = report.files.find(({ path }) => path === 'app.js')!.secrets!;
  expect(line).toBe(2);
  for (const name of Object.keys(FILES)) {
    const selection = setAllowedSecrets(request.selection, uriOfPath(join(root, name)), [id]);
    const blocks = blocksOf((await packer.pack({ ...request, selection })).text);
    expect([...blocks].filter(([, body]) => body.includes(VALUE)).map(([path]) => path)).toEqual([name]);
  }
  writeFiles(root, { '.env': 'PORT=1\n' });
  expect((await packer.pack(request)).text).toContain(VALUE);
});

test('words and ordinary settings are not redacted in other files', async () => {
  const code = 'use(postgres, my_shop_db, "order-events-for-the-shop", "sunflower");\n';
  const env =
    'A_PASSWORD=postgres\nB_PASSWORD=my_shop_db\nQUEUE=order-events-for-the-shop\nC_PASS=sunflower\n';
  const { text } = await localPacker().pack(requestFor(folderWith({ '.env': env, 'a.js': code })));
  expect(blocksOf(text).get('a.js')).toBe(code);
});

test('it stays out of parts, instructions, logs and commit messages, and the task gets a warning', () => {
  const root = committed({ ...FILES, 'run.log': `failed with ${VALUE}\n` });
  runGit(root, 'commit', '--allow-empty', '-m', `Use ${VALUE}`);
  const { out, code } = cli(root, [
    'pack',
    '.',
    '--log',
    'run.log',
    '--commits',
    '2',
    '--instructions',
    `Try ${VALUE}`,
  ]);
  expect([code, out.includes(VALUE), out.split(HIDDEN).length - 1]).toEqual([0, false, 5]);
  expect(cli(root, ['pack', '--task', `Why is ${VALUE} refused?`]).err).toMatch(
    /^The task seems to hold a secret/,
  );
});

test("it stays out of a diff, also where a hunk's heading cuts it short", async () => {
  const lines = (last: string) => `${'connect '.repeat(9)}${VALUE}\n${' a\n'.repeat(9)}${last}\n`;
  const root = committed({ ...FILES, 'b.txt': lines(' old') });
  writeFiles(root, { 'app.js': 'start();\n', 'b.txt': lines(' new') });
  const request = requestFor(root, { picks: ['.env'] });
  const selection = addDiff(request.selection, uriOfPath(root), { of: 'working' });
  const { text } = await localPacker().pack({ ...request, selection });
  expect(text).toContain(`-connect("${HIDDEN}");`);
  expect(text).not.toContain(VALUE.slice(0, 6));
  expect(await toolsIn(root)('diff', { path: 'app.js' })).toContain(`-connect("${HIDDEN}");`);
});

test('a tool that reads one file knows the values of the others', async () => {
  const call = toolsIn(folderWith(FILES));
  expect(await call('read', { path: 'app.js' })).toContain(HIDDEN);
  expect(await call('search', { query: 'connect', path: 'app.js' })).toContain(HIDDEN);
});

test('a follow-up and a request with secret sources know the values of files that are not selected', async () => {
  const root = folderWith(FILES);
  const packer = localPacker();
  const followUp = withPack(EMPTY_RECORD, (await packer.pack(requestFor(root))).sent!, 'copy');
  expect(JSON.stringify(followUp)).not.toContain(VALUE);
  writeFiles(root, { 'app.js': `${FILES['app.js']}more();\n` });
  const request = requestFor(root, { picks: ['app.js'] });
  expect((await packer.pack({ ...request, followUp })).text).toContain(HIDDEN);
  const secretSources = [{ uri: uriOfPath(join(root, '.env')) }];
  expect((await packer.split({ ...request, secretSources })).parts[0].text).toContain(HIDDEN);
});

test('a returned pack changes no byte, and an edit gets the real value back', async () => {
  const root = folderWith(FILES);
  const [packer, request] = [localPacker(), requestFor(root)];
  const { text, sent } = await packer.pack(request);
  const plan = (answer: string) =>
    packer.planEdits({ ...request, answer, sent: withPack(EMPTY_RECORD, sent!, 'copy') });
  expect(await plan(text)).toMatchObject({ changes: [], refused: [], unchanged: ['.env', 'app.js'] });
  expect((await plan(text.replace('connect(', 'open('))).changes.map(({ after }) => after)).toEqual([
    FILES['app.js'].replace('connect(', 'open('),
  ]);

  const wrong =
    'app.js\n```\n<<<<<<< SEARCH\nstart();\nconnect(other);\nstop();\n=======\nrun();\n>>>>>>> REPLACE\n```\n';
  expect(JSON.stringify((await plan(wrong)).refused)).toContain(HIDDEN);
  writeFiles(root, { '.env': 'PORT=1\n' });
  expect((await plan(wrong)).refused).toMatchObject([{ path: 'app.js', near: [] }]);
  expect((await plan(text)).changes.filter(({ path }) => path === 'app.js')).toEqual([]);
});

test('Terraform state in a folder is skipped', async () => {
  expect(await outcomes(folderWith({ 'a.tf': 'a', 'terraform.tfstate.backup': '{}' }))).toEqual({
    'a.tf': 'packed',
    'terraform.tfstate.backup': 'key-file',
  });
});
