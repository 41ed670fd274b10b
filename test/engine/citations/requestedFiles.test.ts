import { describe, expect, test } from 'vitest';
import { mentionedFiles } from '../../../src/engine/citations/mentionedFiles';
import { plainLog } from '../../../src/engine/citations/plainLog';
import { describeRequest, requestedFiles } from '../../../src/engine/citations/requestedFiles';
import { childUri } from '../../../src/engine/model/uris';
import { FILES, TRACES } from './traces';

const named = (paths: string[]) =>
  paths.map((path) => ({ path, uri: path.split('/').reduce(childUri, 'file:///home/me/project') }));
const PROJECT = named(['src/a.ts', 'src/b.ts', 'c.py', 'api/index.ts', 'web/index.ts', 'Makefile']);

const read = (answer: string, packPaths?: string[]) => requestedFiles(answer, PROJECT, { packPaths });
const asked = (answer: string, packPaths?: string[]) =>
  read(answer, packPaths).files.map(describeRequest).join(' + ').replaceAll('src/', '');

function check(answer: string, expected: string) {
  expect(asked(answer)).toBe(expected);
  expect(read(answer)).toMatchObject({ unresolved: [], unreadNumbers: [] });
}

describe('one range', () => {
  test.each([
    'src/b.ts:400-420',
    '- **src/b.ts**:400–420 – the router',
    'src/b.ts#L400-L420',
    '[src/b.ts](src/b.ts#L400C3-L420C9)',
    '[lines 400-420](src/b.ts)',
    'https://github.com/o/r/blob/main/src/b.ts#L400-L420',
    'Please send src/b.ts:400:3-420:9',
    'b.ts:420-400',
    String.raw`src\b.ts:400-420`,
    '请给我src/b.ts:400-420的内容',
    'In `src/b.ts`, please send lines 400-420.',
    'In b.ts, please send 400 to 420.',
    'Could you share b.ts? I mostly need lines 400 through 420.',
    'The bug is probably in `b.ts`.\n\nPlease paste **lines 400 — 420**.',
    'Please send lines 400-420. They are in b.ts.',
    'Show me L400-L420 of `b.ts`, please.',
    'Show me 400..420 from b.ts',
    'I need lines 400-420 of the `dispatch` function in b.ts.',
    'I need b.ts from line 400 to line 420.',
    'I need b.ts between lines 400 and 420.',
    'Send 21 lines starting at line 400 of b.ts.',
    'Send the code around line 410 of b.ts, but not lines 390-399 or 421-430.',
    'b.ts has `[lines 400-420 omitted]`. Please send those.',
    "I can't see lines 400-420 of b.ts.",
    'Lines 400-420 of b.ts were not included.',
    'In b.ts, the `res.json` call at lines 400-420 is what I need.',
    '| File | Lines | Why |\n|---|---|---|\n| `b.ts` | 400-420 | calls a.ts |',
    '| Lines | File |\n|---|---|\n| 400-420 | `b.ts` |',
    '| # | File | Start | End |\n|-|-|-|-|\n| 1 | b.ts | 400 | 420 |',
    '- `b.ts`\n  - `compose` — 400-420',
    '- b.ts: the ignore rules, lines 400-420',
    'To rule out b.ts:400-420, I need to see it.',
    'Error: the excerpt is cut.\n  1) b.ts, the error handler, lines 400-420',
    'Please send b.ts:400-420. Please check that the server answers with 404.',
    'File: src/b.ts\nLines: 400-420',
    '- path: src/b.ts\n  start_line: 400\n  end_line: 420',
    '<read path="src/b.ts" start="400" end="420"/>',
    "{path: 'src/b.ts', lines: [400, 420]}",
    "```sh\nsed -n '400,420p' src/b.ts\n```",
    'Please send b.ts:400-420.\n```ts\nimport x from "./a.ts";\nconst y = 10-20;\n```',
  ])('%j', (answer) => check(answer, 'b.ts:400-420'));
});

describe('several ranges', () => {
  test.each([
    'b.ts:400-420,500-510',
    '`b.ts:400-420` (header), 500-510 (body)',
    '`b.ts:400-420` (which calls a.ts), 500-510',
    'b.ts: 400-420 for the header, and 500-510 for the body',
    'Lines 400-420 (the header) and 500-510 (the body) of b.ts',
    '`src/b.ts`\n- Lines 400-420\n- Lines 500-510',
    '### b.ts\n\n1. 400-420: the header, where it calls a.ts\n2. 500–510: the body',
    'From b.ts I need:\n\n* L400-L420\n* L500-L510',
    'b.ts\n\n| Lines | Why |\n|---|---|\n| 400-420 | header |\n| 500-510 | body |',
    '| b.ts | 400-420 |\n| | 500-510 |',
    'Please send b.ts lines 400-420. Also lines 500-510.',
    '{"file": "src/b.ts", "ranges": [[400, 420], [500, 510]]}',
    '{"path": "src/b.ts", "lines": "400-420, 500-510", "reason": "it calls a.ts at 10-20"}',
    '{"src/b.ts": ["400-420", "500-510"]}',
    '["src/b.ts:400-420", "src/b.ts:500-510"]',
    '[["src/b.ts", 400, 420], ["src/b.ts", [500, 510]]]',
    'Here:\n```json\n{"files": [{"ranges": [{"start": 400, "end": 420}, {"from": "500", "to": "510"}], "name": "b.ts"}], "skip": ["a.ts"]}\n```',
    '[{"endLine": 420, "startLine": 400, "filePath": "src\\\\b.ts"}, {"name": "read", "arguments": {"path": "b.ts", "offset": 500, "limit": 11}}]',
  ])('%j', (answer) => check(answer, 'b.ts:400-420,500-510'));
});

describe('several files', () => {
  test.each([
    'a.ts:1-5, b.ts:7-9',
    'Lines 1-5 of a.ts, lines 7-9 of b.ts',
    'Send 1-5 from a.ts and 7-9 from b.ts.',
    'In a.ts, send lines 1-5, and lines 7-9 of b.ts.',
    'From a.ts I need lines 1-5; from b.ts, lines 7-9.',
    '**a.ts**\n- lines 1-5\n\n**b.ts** (used by c.py)\n- lines 7-9',
    '**Lines 1-5:**\n`a.ts`\n\n**Lines 7-9:**\n`b.ts`',
    '- a.ts\n- lines 1-5\n- lines 7-9 of b.ts',
    '{"a.ts": [1, 5], "b.ts": {"start": 7, "end": 9}}',
  ])('%j', (answer) => check(answer, 'a.ts:1-5 + b.ts:7-9'));
});

describe('numbers', () => {
  test.each([
    ['lines 1,200-1,250', '1200-1250'],
    ['lines 950-1,050 and 1,300–1,350', '950-1050,1300-1350'],
    ['lines 1,200-1,250,1,300-1,350', '1200-1250,1300-1350'],
    ['lines 1-1,200', '1-1200'],
    ['lines 1-5,100-120', '1-5,100-120'],
    ['lines 10,200-210', '10,200-210'],
    ['lines 10-20,300', '10-20,300'],
    ['lines 12, 40 and 52', '12,40,52'],
    ['line 1,200', '1180-1220'],
    ['the first 50 lines', '1-50'],
    ['lines 400 to the end', '400-end'],
    ['everything after line 400', '400-end'],
    ['up to line 200', '1-200'],
    ['line 400 onwards', '400-end'],
    ['everything except lines 1-50', '51-end'],
    ['lines 10-40, 3 functions in all', '10-40'],
    ['lines 10-40, as it gives HTTP 404 or status 500-503 on v1.2-1.4', '10-40'],
    ['lines 10-40, which took 200-300 ms since 2024-01-15 on Node 18-20', '10-40'],
  ])('%s', (lines, expected) => check(`In b.ts, please send ${lines}.`, `b.ts:${expected}`));
});

describe('what is not asked for', () => {
  test.each([
    'The problem is not in `a.ts`. Please send `b.ts:400-420`.',
    "The problem isn't in a.ts but in b.ts, lines 400-420.",
    "I don't need a.ts, just b.ts:400-420.",
    "I don't need all of b.ts, only lines 400-420.",
    "I don't need the whole of b.ts. Lines 400-420 will do.",
    'No need to send a.ts or c.py; send b.ts:400-420.',
    'Send b.ts:400-420, not a.ts.',
    'I can see `run` is called from a.ts, but its body in b.ts is cut. Could you send lines 400-420?',
    'Instead of a.ts:1-50, send b.ts:400-420.',
    'a.ts and c.py look fine. b.ts:400-420?',
    'I already have lines 1-50 of b.ts. Please send lines 400-420.',
    "I've reviewed a.ts:1-50. Now I need b.ts:400-420.",
    'I need:\n- b.ts:400-420\n\nNot needed:\n- a.ts\n- c.py:1-9',
    '- a.ts (not needed)\n- b.ts:400-420',
    'a.ts calls `dispatch`. Please send b.ts:400-420, which c.py also uses.',
    'The trace says:\n    at run (/app/src/a.ts:3:1)\n    at go (/app/c.py:4:1)\nPlease send lines 400-420 of b.ts.',
  ])('%j', (answer) => check(answer, 'b.ts:400-420'));

  test('is named', () => {
    expect(read('The problem is not in a.ts.')).toMatchObject({ files: [], notAskedFor: ['src/a.ts'] });
  });
});

describe('whole files and single lines', () => {
  test.each([
    ['Send all of `b.ts`; the suspect is at `b.ts:50-55`', 'all of b.ts'],
    ['Send b.ts in full, especially lines 50-55.', 'all of b.ts'],
    ['The suspect is b.ts:50-55. Please send the whole file.', 'all of b.ts'],
    ['Send all of b.ts:50-55', 'b.ts:50-55'],
    ['Send a.ts:1-5, which has the loop, and c.py.', 'a.ts:1-5 + all of c.py'],
    ['b.ts:12', 'all of b.ts'],
    ['a.ts\nc.py\nMakefile', 'all of a.ts + all of c.py + all of Makefile'],
    ['Show me `a.ts:2-3` and c.py.', 'a.ts:2-3 + all of c.py'],
    ['Send a.ts:2-3. c.py would help too.', 'a.ts:2-3 + all of c.py'],
    ['The bug is in c.py. Please send it. I need a.ts:2-3 as well.', 'all of c.py + a.ts:2-3'],
    ["I don't have a.ts, and c.py was not included.", 'all of a.ts + all of c.py'],
    ['Schick mir a.ts:2-3 und c.py.', 'a.ts:2-3 + all of c.py'],
    ['Login fails. See a.ts. The caller is c.py.', 'all of a.ts + all of c.py'],
    ['{"files": ["a.ts", "c.py"]}', 'all of a.ts + all of c.py'],
    ['{"file": "b.ts", "line": 400}', 'b.ts:380-420'],
    ['{"file": "b.ts", "lines": [10, 20, 30]}', 'b.ts:10,20,30'],
    ['[{"filePath": "b.ts", "messages": [{"line": 4, "column": 2, "endLine": 4}]}]', 'all of b.ts'],
  ])('%j', check);
});

describe('what cannot be placed', () => {
  test.each([
    ['The bug is in a.ts or b.ts. Please send lines 400-420.', ['400-420']],
    ['Please send lines 400-420.', ['400-420']],
    ['Send the last 50 lines of b.ts.', ['last 50 lines']],
    ['Send b.ts, lines 1.200-1.250.', ['1.200-1.250']],
    ['Send b.ts somewhere near 400.', ['400']],
  ])('%j', (answer, unreadNumbers) => {
    expect(read(answer).unreadNumbers).toEqual(unreadNumbers);
    expect(asked(answer)).not.toContain(':');
  });

  test('the lines of a missing file go to no other', () => {
    const answer = 'With Node.js, I need a.ts:1-5. In gone.ts, send lines 7-9.\n- lib/b.ts\n  - lines 20-30';
    expect(asked(answer)).toBe('a.ts:1-5');
    expect(read(answer).unresolved).toEqual(['gone.ts', 'lib/b.ts']);
  });
});

describe('a name that several files share', () => {
  test.each([
    ['index.ts:1-5', ['web/index.ts', 'src/a.ts'], 'web/index.ts:1-5'],
    ['index.ts:1-5', ['web/index.ts', 'api/index.ts'], ''],
    ['index.ts:1-5', [], ''],
    ['api/index.ts:1-5', ['web/index.ts'], 'api/index.ts:1-5'],
    ['lib/index.ts:1-5', ['web/index.ts'], ''],
  ])('%s after a pack of %j', (answer, packPaths, expected) =>
    expect(asked(answer, packPaths)).toBe(expected),
  );
});

test('knows every name that a pack gives', () => {
  const files = [
    ...named(['app/(shop)/[id]/page.tsx', 'app/page.tsx', 'my docs/café.md', '文档.md', 'not in 10-20/x.md']),
    { path: '(external)-2/a.ts', uri: 'file:///tmp/a.ts' },
    { path: '(Untitled-1)', uri: 'untitled:Untitled-1' },
    { path: '(Clipboard 2)', uri: 'untitled:2' },
  ];
  for (const { path } of files) {
    for (const answer of [`- ${path}:3-4`, `Lines 3-4 of \`${path}\``, `In ${path}, send lines 3-4.`]) {
      expect(requestedFiles(answer, files).files.map(describeRequest), answer).toEqual([`${path}:3-4`]);
    }
  }
});

describe('logs give every file that they name', () => {
  test.each([
    ...Object.values(TRACES).map(({ text }) => plainLog(text)),
    `I need help, please send a fix.\n${TRACES.Node.text}`,
    'FAIL src/app.ts\n  id is not in src/server.js, expected 10-20',
    '--- a/src/app.ts\n+++ b/src/app.ts\n@@ -10,6 +10,7 @@\n+ lines 4-5',
    '2026-01-02 10:00:00 skipping src/app.ts, ignoring src/server.js',
  ])('%#', (log) => {
    const { kind, files } = requestedFiles(log, named(FILES));
    expect([kind, files]).toEqual(['log', mentionedFiles(log, named(FILES))]);
  });
});

test.each([
  '1,',
  'a.ts ',
  'a.ts:1-2, ',
  'lines 1-2 of ',
  '(',
  '{"a":',
  '[[',
  'not ',
  ' ',
  '\n- 1-2',
  '|',
  'it. ',
])('reads 100,000 characters of %j in good time', (piece) => {
  const start = performance.now();
  expect(asked(`Send c.py:1-2.\n\n${piece.repeat(100_000 / piece.length)}`)).toContain('c.py:1-');
  expect(performance.now() - start).toBeLessThan(10_000);
});

test.each([
  ['(shop)/src/a.ts', []],
  ['(files after main..feature)/src/a.ts', []],
  ['$(pwd)/src/a.ts', ['src/a.ts']],
  ['(admin)/page.tsx', ['app/(admin)/page.tsx']],
])('only a path that does not start with the name of another source is a file here: %s', (cited, paths) => {
  const files = ['src/a.ts', 'app/(admin)/page.tsx'].map((path) => ({ uri: `file:///w/${path}`, path }));
  const found = requestedFiles(`Please show me \`${cited}\`.`, files).files;
  expect(found.map(({ path }) => path)).toEqual(paths);
});
