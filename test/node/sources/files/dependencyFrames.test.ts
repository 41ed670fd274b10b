import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { relativePath } from '../../../../src/engine/model/uris';
import { DISK, uriOfPath } from '../../../../src/node/platform/disk';
import { dependencyFrames } from '../../../../src/node/sources/files/dependencyFrames';
import { folderWith } from '../../../support/folders';

const FILES = [
  'node_modules/db/query.js',
  'node_modules/web/router.js',
  '.venv/lib/python3.12/site-packages/db/query.py',
  'cache/pkg/mod/example.com/db@v1.0.0/query.go',
  'private.js',
];
const node = (...frames: string[]) =>
  ['Error', ...frames.map((frame) => `    at run (${frame}:3)`)].join('\n');
const python = (...paths: string[]) =>
  ['Traceback (most recent call last):', ...paths.map((path) => `  File "${path}", line 50, in run`)].join(
    '\n',
  );

test.each<[string, string, string[]]>([
  [
    'only those between the throw and your own code',
    node(
      'node:internal/fs:1',
      'file://ROOT/node_modules/db/query.js:50',
      'ROOT/node_modules/db/query.js:5',
      'ROOT/a.js:1',
      'ROOT/node_modules/web/router.js:9',
    ),
    ['node_modules/db/query.js 1,25,30,70'],
  ],
  ['none if your own code threw', node('ROOT/a.js:1', 'ROOT/node_modules/db/query.js:50'), []],
  [
    'from another machine',
    node('C:\\app\\node_modules\\db\\query.js:50'),
    ['node_modules/db/query.js 30,70'],
  ],
  [
    'Python, in the virtual environment',
    python('/app/a.py', '/usr/local/lib/python3.9/site-packages/db/query.py'),
    ['.venv/lib/python3.12/site-packages/db/query.py 30,70'],
  ],
  ['none if your own Python threw', python('/usr/lib/python3/dist-packages/db/query.py', '/app/a.py'), []],
  [
    'Go',
    'panic: boom\n\tROOT/cache/pkg/mod/example.com/db@v1.0.0/query.go:50 +0x1d',
    ['cache/pkg/mod/example.com/db@v1.0.0/query.go 30,70'],
  ],
  [
    'none for a path or a link that leaves the package',
    node('ROOT/node_modules/../private.js:1', 'ROOT/node_modules/link/i.js:1'),
    [],
  ],
])('%s', async (_, trace, expected) => {
  const root = folderWith(Object.fromEntries(FILES.map((path) => [path, 'x'])));
  mkdirSync(join(root, 'node_modules/link'));
  symlinkSync(join(root, 'private.js'), join(root, 'node_modules/link/i.js'));
  const frames = await dependencyFrames(trace.replaceAll('ROOT', root), [], [uriOfPath(root)], DISK);
  expect(frames.map(({ uri, lines }) => `${relativePath(uri, uriOfPath(root))} ${lines}`)).toEqual(expected);
});
