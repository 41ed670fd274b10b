import { join } from 'node:path';
import { expect, test } from 'vitest';
import { remove, setTicked } from '../../../src/engine/selection/selection';
import { LocalPacker } from '../../../src/node/packer/localPacker';
import { DISK, uriOfPath } from '../../../src/node/platform/disk';
import { LIMITS } from '../../../src/node/platform/limits';
import { folderWith, repositoryWith, writeFiles } from '../../support/folders';
import { cli, DIST, localPacker, requestFor } from '../../support/product';

const settings = { workspaceMap: true, budget: 8000 };

function othersIn(pack: string): string {
  return /\nNot selected, but also in the workspace:\n[^]*?(?=<\/map>)/.exec(pack)?.[0] ?? '';
}

function namesIn(pack: string): string[] {
  return othersIn(pack).split('\n').slice(2, -1);
}

function manyFiles(): Record<string, string> {
  const paths = Array.from({ length: 400 }, (_, at) => `part${at % 20}/module_number_${at}.ts`);
  const code = Array.from({ length: 150 }, (_, at) => `export const value${at} = ${at};\n`).join('');
  return { ...Object.fromEntries(paths.map((path) => [path, ''])), 'z/a/main.ts': code, 'z/a/near.ts': '' };
}

test('names the other files, and none that is ignored, unticked or removed', async () => {
  const paths =
    'src/a.ts src/off.ts src/gone/b.ts lib/c.ts lib/off.ts off/d.ts out/e.js own.md id_rsa yarn.lock';
  const root = repositoryWith({
    ...Object.fromEntries(paths.split(' ').map((path) => [path, 'text\n'])),
    '.gitignore': 'out/\n',
    '.contextfitignore': 'own.md\n',
  });
  const uris = (...names: string[]) => names.map((name) => uriOfPath(join(root, name)));
  const request = requestFor(root, { picks: ['src'], settings });
  const unticked = setTicked(request.selection, uris('src/off.ts', 'lib/off.ts', 'off'), false);
  const { text, report } = await localPacker().pack({
    ...request,
    selection: remove(unticked, uris('src/gone')),
  });
  expect(namesIn(text)).toEqual(['.contextfitignore', '.gitignore', 'lib/', '  c.ts']);
  expect(report.files.map(({ path }) => path)).toEqual(['src/a.ts']);
});

test('adds nothing when it is off, or when all is selected', () => {
  const root = folderWith({ 'a.ts': 'a\n', 'b.ts': 'b\n' });
  expect(cli(root, ['pack', 'a.ts']).out).not.toContain('b.ts');
  expect(cli(root, ['pack', '--workspace-map']).out).toBe(cli(root, ['pack']).out);
});

test("leaves out a saved set's members and what it excludes", () => {
  const root = folderWith({ 'src/a.ts': 'a\n', 'src/private.ts': 'p\n', 'b.ts': 'b\n' });
  const sets = { s: { include: ['src'], exclude: ['src/private.ts'] } };
  writeFiles(root, { '.vscode/context-fit.json': JSON.stringify({ version: 1, sets }) });
  const { out } = cli(root, ['pack', '--set', 's', '--log', '-', '--workspace-map'], { input: 'log\n' });
  expect(namesIn(out)).toEqual(['b.ts', '.vscode/', '  context-fit.json']);
});

test('takes at most 5% of any budget, and never causes a cut where all would fit', async () => {
  const [root, packer] = [folderWith(manyFiles()), localPacker()];
  const pack = (budget: number, workspaceMap: boolean) =>
    packer.pack(requestFor(root, { picks: ['z/a/main.ts'], settings: { budget, workspaceMap } }));
  const exact = (await pack(8000, false)).report.tokens;
  for (const budget of [200, 1000, exact, exact + 30, 2000, 8000, 32_000]) {
    const [{ text, report }, plain] = [await pack(budget, true), await pack(budget, false)];
    expect(report.tokens).toBeLessThanOrEqual(budget);
    expect(report.files[0].status).toBe(plain.report.files[0].status);
    if (budget < 2000) continue;
    expect(report.tokens - plain.report.tokens).toBeLessThanOrEqual(budget * 0.05 + 1);
    expect(othersIn(text)).toContain('z/a/\n  near.ts');
  }
});

test('is absent from a follow-up', () => {
  const root = folderWith({ 'a.ts': 'a\n', 'b.ts': 'b\n' });
  const env = { ...process.env, XDG_CACHE_HOME: folderWith() };
  expect(namesIn(cli(root, ['pack', 'a.ts', '--workspace-map'], { env }).out)).toEqual(['b.ts']);
  writeFiles(root, { 'a.ts': 'changed\n' });
  const { out } = cli(root, ['pack', 'a.ts', '--workspace-map', '--follow-up'], { env });
  expect([out.includes('changed'), othersIn(out)]).toEqual([true, '']);
});

test('sees a new file without an event', async () => {
  const [root, packer] = [folderWith({ 'a.ts': 'a\n', 'b.ts': 'b\n' }), localPacker()];
  const request = requestFor(root, { picks: ['a.ts'], settings });
  await packer.overview(request);
  writeFiles(root, { 'c.ts': 'c\n' });
  expect(namesIn((await packer.pack(request)).text)).toEqual(['b.ts', 'c.ts']);
});

test('gives a notice, and still a pack, in a workspace that is too large to list', async () => {
  const packer = new LocalPacker({ fileSystem: DISK, assets: DIST, limits: { ...LIMITS, files: 2 } });
  const root = folderWith({ 'a.ts': 'a\n', 'b.ts': '', 'c.ts': '' });
  const { text, notices } = await packer.pack(requestFor(root, { picks: ['a.ts'], settings }));
  expect(text).toContain('<file path="a.ts">');
  expect(notices).toEqual(['The rest of the workspace is not in the map. It has too many files or levels.']);
});
