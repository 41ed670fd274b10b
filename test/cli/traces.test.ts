import { expect, test } from 'vitest';
import { folderWith } from '../support/folders';
import { blocksOf } from '../support/packs';
import { cli } from '../support/product';

/** Only its number singles out line 205. */
const source = (first = '') =>
  Array.from({ length: 300 }, (_, at) =>
    at === 0 ? first : at % 10 === 1 ? 'part() {' : at % 10 === 0 ? '}' : `  lookup('row${at + 1}');`,
  ).join('\n');

function packTrace(files: Record<string, string>, trace: string) {
  const root = folderWith({ ...files, 'trace.txt': trace });
  const { out, err } = cli(root, [
    'pack',
    '--files-from',
    'trace.txt',
    '--log',
    'trace.txt',
    '--budget',
    '700',
  ]);
  return { blocks: blocksOf(out + (out.endsWith('\n') ? '' : '\n')), err };
}

test.each<[string, string, string, Record<string, string>?]>([
  [
    'Dart',
    'app/lib/models/cart.dart',
    '#0      Cart.total (package:shop/models/cart.dart:205:3)\n#1      get (package:http/client.dart:9:3)',
    { 'app/pubspec.yaml': 'name: shop\n', 'app/lib/client.dart': 'x' },
  ],
  [
    'Kotlin without package folders',
    'src/main/kotlin/Cart.kt',
    '\tat com.shop.Cart.total(Cart.kt:205)\n\tat okhttp3.Util.run(Util.kt:1)',
    { 'src/main/kotlin/Util.kt': 'package com.shop\n' },
  ],
  [
    'a versioned Go module',
    'cart/cart.go',
    'panic: boom\n\texample.com/shop/v2@v2.1.0/cart/cart.go:205 +0x1d\n\texample.com/lib@v1.0.0/util.go:1 +0x1d',
    { 'go.mod': 'module example.com/shop/v2\n', 'util.go': 'x' },
  ],
  [
    'a JSON log',
    'src/cart.js',
    JSON.stringify({ level: 50, stack: 'Error: boom\n    at total (C:\\new\\src\\cart.js:205:3)\n    at x' }),
  ],
  [
    'Python in a JSON log',
    'src/cart.py',
    JSON.stringify({ exc: 'Traceback:\n  File "/app/src/cart.py", line 205, in total\nKeyError' }),
  ],
  [
    'Vite',
    'src/cart.js',
    'TypeError: boom\n    at total (http://localhost:5173/src/cart.js?t=1700000000000:205:3)',
  ],
  [
    'ESLint',
    'src/cart.js',
    '/app/src/cart.js\n    7:1  warning  Odd  a\n  205:3  error    Bad  b\n\n✖ 2 problems',
  ],
  ['.NET in German', 'Shop/Cart.cs', '   bei Shop.Cart.Total() in C:\\src\\Shop\\Cart.cs:Zeile 205.'],
  ['.NET in Russian', 'Shop/Cart.cs', '   в Shop.Cart.Total() в C:\\src\\Shop\\Cart.cs:строка 205\r\n'],
  ['.NET in Chinese', 'Shop/Cart.cs', '   在 Shop.Cart.Total() 位置 C:\\src\\Shop\\Cart.cs:行号 205'],
])('a frame of %s brings its file alone, and keeps its line', (_, path, trace, others) => {
  const { blocks } = packTrace({ ...others, [path]: source('package com.shop') }, trace);
  expect([...blocks.keys()]).toEqual(['(trace.txt)', path]);
  expect(blocks.get(path)).toContain('row205');
});

test('frames that led nowhere, or into a dependency, are named', () => {
  const trace =
    'Error\n    at a (/app/src/cart.js:205:3)\n    at b (/app/src/gone.js:1:1)\n    at c (/app/node_modules/x/i.js:1:1)';
  const { err } = packTrace({ 'src/cart.js': source() }, trace);
  expect(err).toContain('Frames in no file of this folder: /app/src/gone.js\n');
  expect(err).toContain('Frames in dependencies: /app/node_modules/x/i.js\n');
});

test('the frames where a trace ends in a package are offered, and added by their flag', () => {
  const root = folderWith({ 'src/cart.js': 'pay();', 'node_modules/x/i.js': source() });
  const input = 'Error\n    at a (/app/node_modules/x/i.js:205:3)\n    at b (/app/src/cart.js:1:1)';
  const offered = cli(root, ['pack', '--files-from', '-'], { input });
  expect(offered.err).toContain('--dependency-frames adds lines of: x/i.js\n');
  expect(offered.out).not.toContain('row205');
  const { out } = cli(root, ['pack', '--files-from', '-', '--dependency-frames'], { input });
  expect(out).toContain('row205');
  expect(out).not.toContain('row105');
  expect(cli(root, ['pack', '--dependency-frames']).code).toBe(2);
});
