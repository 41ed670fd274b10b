import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { isTrace } from '../../../../src/engine/citations/citations';
import { mentionedFiles, unresolvedPaths } from '../../../../src/engine/citations/mentionedFiles';
import { plainLog } from '../../../../src/engine/citations/plainLog';
import { childUri } from '../../../../src/engine/model/uris';
import { parseQuery } from '../../../../src/engine/rank/query';
import { originUri } from '../../../../src/engine/selection/origin';
import { add, EMPTY_SELECTION } from '../../../../src/engine/selection/selection';
import { uriOfPath } from '../../../../src/node/platform/disk';
import { PackError } from '../../../../src/node/platform/packError';
import { globTest } from '../../../../src/node/sources/files/findFiles';
import { FILES, TRACES } from '../../../engine/citations/traces';
import { folderWith } from '../../../support/folders';
import { localPacker, requestFor } from '../../../support/product';

const named = (paths: string[], root = 'file:///home/me/project') =>
  paths.map((path) => ({ path, uri: path.split('/').reduce(childUri, root) }));

function mentioned(text: string, files = named(FILES)) {
  return mentionedFiles(plainLog(text), files).map(({ path, lines }) =>
    lines ? `${path}:${lines.map((range) => range.join('-')).join(',')}` : path,
  );
}

describe('globs', () => {
  const files = named(['.env.example', 'a.ts', 'src/a.ts', 'src/a.test.ts', 'src/ui/b.tsx', '.ci/src/run']);
  const matching = (...globs: string[]) => files.map(({ path }) => path).filter(globTest(globs));

  test.each([
    [['*.ts'], ['a.ts', 'src/a.ts', 'src/a.test.ts']],
    [['/*.ts'], ['a.ts']],
    [['./src/*'], ['src/a.ts', 'src/a.test.ts']],
    [
      ['src/**/*.{ts,tsx}', '!*.test.ts'],
      ['src/a.ts', 'src/ui/b.tsx'],
    ],
    [['!src'], ['.env.example', 'a.ts']],
    [
      ['src/ui/', '*.example'],
      ['.env.example', 'src/ui/b.tsx'],
    ],
    [['**/run'], ['.ci/src/run']],
    [['run/'], []],
  ])('%j', (globs, expected) => expect(matching(...globs)).toEqual(expected));

  test.each(['', '!', 'src/[a', '../*.ts'])('refuses %j', (glob) => {
    expect(() => matching(glob)).toThrow(PackError);
  });
});

describe('stack traces', () => {
  test.each(Object.entries(TRACES))('%s', (_, { text, files }) => {
    expect(mentioned(text)).toEqual(files);
    expect(isTrace(plainLog(text))).toBe(true);
    expect(parseQuery(plainLog(text)).mentions[0].line).toBeDefined();
  });

  test('a crash of Node in one folder finds the files in another, but no ignored one', async () => {
    const files = {
      '.gitignore': 'built.cjs\n',
      'main.cjs': 'require("./built.cjs");',
      'built.cjs': 'require("dep")(require("./my lib/fail (1).cjs"));',
      'my lib/fail (1).cjs': 'module.exports = () => null.x;',
      'node_modules/dep/index.js': 'module.exports = (run) => run();',
      'index.js': '',
    };
    const { stderr } = spawnSync(process.execPath, ['main.cjs'], {
      cwd: folderWith(files),
      encoding: 'utf8',
    });
    const found = await localPacker().find({
      ...requestFor(folderWith(files)),
      query: { mentionedIn: stderr },
    });
    expect(found.map(({ path }) => path)).toEqual(['my lib/fail (1).cjs', 'main.cjs']);
  });
});

describe("a model's answer", () => {
  test.each([
    'src/app.ts:10-40',
    '`src/app.ts:10–40`.',
    '- **src/app.ts**:10-40 – the router',
    'src/app.ts#L10-L40',
    '[src/app.ts](src/app.ts#L10C3-L40C9)',
    'https://github.com/o/r/blob/main/src/app.ts#L10-L40',
    'Show me lines 10–40 of `src/app.ts`, please.',
    'I need lines 10 to 40 in the file app.ts.',
    '1. `src/app.ts` (lines 10-40)',
    'src/app.ts, lines 10 through 40',
    'src/app.ts L10-L40',
    '`src/app.ts`: 10-40',
    '| `src/app.ts` | 10-40 | why |',
    'src/app.ts:10-40, 3 functions in all',
    'src/app.ts:40-10',
    'src/app.ts:10-25 and src/app.ts:20-40',
    '- `src/app.ts`\n  - lines 10-20: the top\n  - lines 21-40',
    '请给我src/app.ts:10-40的内容',
    String.raw`src\app.ts:10-40`,
  ])('%s', (text) => {
    expect(mentioned(text)).toEqual(['src/app.ts:10-40']);
    expect(isTrace(text)).toBe(false);
  });

  test.each([
    ['src/app.ts:1-5,9-12, 20', ['src/app.ts:1-5,9-12,20-20']],
    ['lines 1-5 and 9-12 of src/app.ts, lines 7-8 of index.js', ['src/app.ts:1-5,9-12', 'index.js:7-8']],
    ['index.js, lines 7-8 of src/app.ts', ['index.js', 'src/app.ts:7-8']],
    ['- src/app.ts:12\n- index.js\n- 3-4 more', ['src/app.ts', 'index.js']],
    [String.raw`shop/\_\_init\_\_.py`, ['shop/__init__.py']],
    ['Cart.java, lib/index.js, other/app.ts, myindex.js, https://example.com/index.js', []],
    ['--- a/index.js\n+++ b/src/app.ts\nproject/context.go', ['index.js', 'src/app.ts', 'context.go']],
  ])('%s', (text, expected) => expect(mentioned(text)).toEqual(expected));

  test('takes a word for a file only where it is set apart', () => {
    const files = named(['run', 'test', 'Makefile', 'bin/serve']);
    expect(mentioned('Please run the test in the Makefile.\n- `serve`', files)).toEqual([
      'Makefile',
      'bin/serve',
    ]);
  });

  test('knows every name that a pack gives', () => {
    const diff = originUri('Diff since main');
    const files = [
      ...named([
        'app/(shop)/[id]/page.tsx',
        'app/page.tsx',
        'my docs/café.md',
        'a.ts',
        '文档.md',
        '旧文档.md',
      ]),
      { path: 'Back end/a.ts', uri: 'file:///srv/api/a.ts' },
      { path: '(external)-2/a.ts', uri: 'file:///tmp/a.ts' },
      { path: '(Untitled-1)', uri: 'untitled:Untitled-1' },
      { path: '(Clipboard)', uri: originUri('Clipboard') },
      { path: '(Clipboard 2)', uri: originUri('Clipboard 2') },
      { path: '(Diff since main)/a.ts', uri: childUri(diff, 'a.ts') },
    ];
    for (const { path } of files) {
      for (const text of [`- ${path}:3-4`, `Lines 3-4 of \`${path}\``]) {
        expect(mentioned(text, files)).toEqual([`${path}:3-4`]);
      }
    }
    expect(mentioned('at /srv/api/a.ts:1:1. Use the Clipboard.', files)).toEqual(['Back end/a.ts']);
  });

  test('tells the roots of a workspace apart', async () => {
    const roots = ['api', 'web'].map((name) => ({ name, uri: uriOfPath(folderWith({ 'src/a.ts': name })) }));
    const request = requestFor('/', { workspace: { roots } });
    const selection = add(
      EMPTY_SELECTION,
      roots.map(({ uri }) => uri),
    );
    const find = (mentionedIn: string) =>
      localPacker().find({ ...request, selection, query: { mentionedIn } });
    expect(await find('web/src/a.ts:1-2')).toMatchObject([
      { uri: `${roots[1].uri}/src/a.ts`, lines: [[1, 2]] },
    ]);
    expect(await find(`at ${roots[0].uri}/src/a.ts:1:1`)).toMatchObject([{ path: 'api/src/a.ts' }]);
    expect(await find('src/a.ts')).toEqual([]);
  });

  test('says which paths led nowhere', () => {
    const text =
      'With Node.js, e.g. res.json:\n- src/app.ts:1-2\n- src/gone.ts\n- Cart.java\n- https://a.example/b.html';
    expect(unresolvedPaths(text, mentionedFiles(text, named(FILES)))).toEqual(['src/gone.ts', 'Cart.java']);
  });

  test('tells apart 20,000 files of one name', () => {
    const paths = Array.from({ length: 20_000 }, (_, number) => `packages/p${number}/index.ts`);
    expect(mentioned(paths.map((path) => `at /ci/${path}:1:1`).join('\n'), named(paths))).toEqual(paths);
  });
});
