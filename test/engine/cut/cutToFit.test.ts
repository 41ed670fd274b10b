import { describe, expect, test } from 'vitest';
import { referenceCount } from '../../support/counters';
import { blocksOf, item, pack } from '../../support/packs';
import { parser } from '../../support/parser';

const times = (count: number, text: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => text(at)).join('');

async function cut(path: string, text: string, budget: number) {
  const packed = await pack([item(path, text)], { budget }, { parser });
  expect(packed.files[0].status).toBe('cut');
  return blocksOf(packed.text).get(path)!;
}

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

describe('code', () => {
  const LICENCE = `/*\n * Copyright 2020 The Shop. Licensed under the Apache License, Version 2.0.\n${times(8, () => ' * You may not use this file except in compliance with the License.\n')} */\n\n`;
  const IMPORTS = times(5, (n) => `import { helper${n} } from './helpers/number${n}';\n`);
  const method = (n: number) =>
    `  /** Handles the order of kind ${n} and returns its total. */\n  handle${n}(order: Order): number {\n` +
    times(12, (line) => `    const step${line} = helper0(order, ${n}, ${line});\n`) +
    `    return done${n};\n  }\n\n`;
  const source = `${LICENCE}${IMPORTS}\nexport class Shop {\n${times(20, method)}}\n`;

  test('degrades in order as the budget shrinks: licence, bodies, imports and docs, signatures', async () => {
    const stages = new Set<string>();
    for (let budget = referenceCount(source); budget > 150; budget -= budget > 1_200 ? 200 : 25) {
      const kept = await cut('shop.ts', source, budget);
      const signatures = count(kept, /handle\d+\(/g);
      const docs = count(kept, /Handles the order/g);
      const bodies = count(kept, /return done/g);
      expect(kept).toContain('export class Shop {');
      expect(kept).not.toContain('You may not use');
      if (bodies > 0) expect([signatures, docs, count(kept, /^import/gm)]).toEqual([20, 20, 5]);
      if (docs > 1) expect(signatures).toBe(20);
      // At most one body is kept in part, to fill the budget.
      expect(count(kept, /step0 =/g) - bodies).toBeLessThanOrEqual(1);
      stages.add(bodies > 0 ? 'bodies' : docs > 1 ? 'docs' : 'signatures');
    }
    expect([...stages]).toEqual(['bodies', 'docs', 'signatures']);
  });

  test('a safety comment stays with the code that it guards', async () => {
    const guarded = (n: number) =>
      `// SAFETY: the caller holds lock ${n}.\nunsafe fn write${n}(pointer: *mut u8) {\n` +
      `${times(10, (line) => `    store(pointer, ${n}, ${line});\n`)}}\n\n`;
    for (const budget of [200, 400, 1_000]) {
      const kept = await cut('raw.rs', times(30, guarded), budget);
      expect(count(kept, /holds lock (\d+)\.\nunsafe fn write\1\(/g)).toBe(count(kept, /unsafe fn/g));
      expect(kept).toContain('unsafe fn');
    }
  });
});

describe('Markdown', () => {
  const chapter = (n: number) =>
    `## Part ${n}\n\nThis opens part ${n}.\n\n\`\`\`sh\n# not a heading\n${times(12, (line) => `run --step ${line}\n`)}\`\`\`\n\n` +
    `${times(6, () => 'A later paragraph goes on at some length. ')}\n\n`;
  const guide = `# Guide\n\n${times(12, chapter)}`;

  test('keeps headings, then first paragraphs, and whole fences or none', async () => {
    for (let budget = 300; budget < 1_500; budget += 150) {
      const kept = await cut('guide.md', guide, budget);
      expect(count(kept, /^## Part/gm)).toBe(12);
      if (kept.includes('```')) expect(count(kept, /This opens/g)).toBe(12);
      expect(count(kept, /^```$/gm)).toBe(count(kept, /^```sh$/gm));
    }
  });

  test('cuts a long paragraph between sentences', async () => {
    const kept = await cut(
      'essay.md',
      `# Essay\n\n${times(300, (n) => `This is sentence ${n} of the essay. `)}\n`,
      500,
    );
    expect(kept).toMatch(/of the essay\.\[rest of line 3 omitted\]\n$/);
  });
});

describe('data', () => {
  const users = Array.from({ length: 300 }, (_, id) => ({ id, name: `user ${id}`, tags: ['a', 'b'] }));

  test('JSON keeps its shape and first elements', async () => {
    const kept = await cut(
      'data.json',
      JSON.stringify({ users, total: 300, page: { next: null } }, null, 2),
      300,
    );
    const json = JSON.parse(kept.replace(/,?\n\[lines? [\d-]+ omitted\]/g, ''));
    expect(json).toMatchObject({ total: 300, page: { next: null } });
    expect(json.users.slice(0, 2)).toEqual(users.slice(0, 2));
  });

  test('YAML too', async () => {
    const yaml = `users:\n${times(300, (id) => `- id: ${id}\n  name: user ${id}\n`)}total: 300\npage:\n  next: null\n`;
    expect(await cut('data.yaml', yaml, 300)).toMatch(
      /^users:\n- id: 0\n {2}name: user 0\n[^]*omitted\]\ntotal: 300\npage:\n {2}next: null\n$/,
    );
  });

  test('CSV keeps its header and whole rows', async () => {
    const kept = await cut('data.csv', `id,note\n${times(500, (id) => `${id},"two\nlines"\n`)}`, 2_000);
    expect(kept).toMatch(/^id,note\n(\d+,"two\nlines"\n)+\[lines \d+-1001 omitted\]\n$/);
  });

  test.each(['server.log', '(stdin)'])(
    '%s keeps its head, its tail and each kind of error with its trace',
    async (path) => {
      const line = (n: number) => {
        if (n === 3_000) return '2026-01-01 ERROR disk full\n    at write (store.js:9)\n';
        return n % 10 === 5
          ? `2026-01-01 ERROR retry ${n} failed\n`
          : `2026-01-01 INFO request ${n} served\n`;
      };
      const kept = await cut(path, times(4_000, line), 600);
      for (const part of ['request 0 ', 'request 3999 ', 'retry 5 ', 'disk full\n    at write'])
        expect(kept).toContain(part);
    },
  );
});

describe('what belongs together', () => {
  test('a safety comment guards its own statement alone', () => {
    const steps = times(30, (n) => `    let v${n} = compute(${n}, &mut state);\n`);
    const text = `fn read() {\n${steps}    // SAFETY: checked above\n    let zebra = unsafe { *p };\n${steps}}\n`;
    const { children } = item('a.rs', text).document.sections[0];
    expect(children.filter(({ safetyComment }) => safetyComment)).toMatchObject([{ start: 31, end: 33 }]);
  });

  test('a signature of many short lines stays whole', async () => {
    const define = (n: number) =>
      `def make${n}(\n${times(7, (at) => `    a${at},\n`)}):\n${times(40, (at) => `    step(${at})\n`)}\n`;
    expect(count(await cut('a.py', times(4, define), 350), /a6,\n\):/g)).toBe(4);
  });

  test('a script is read in order', async () => {
    const step = (n: number) =>
      `if [ -z "$A" ]; then\n${times(6, () => `  echo step ${n}\n`)}fi\n\nV${n}=1\n\n`;
    const kept = await cut('a.sh', `die() {\n  exit 1\n}\n${times(30, step)}`, 300);
    expect(kept).toContain('V1=1');
    expect(count(kept, /omitted/g)).toBe(1);
  });

  test('an else keeps its if', async () => {
    const text = `if [ -z "$A" ]; then\n${times(200, (n) => `  echo step ${n}\n`)}else\n  zebra() {\n    true\n  }\nfi\n`;
    const [, branch] = item('a.sh', text).document.sections;
    expect(branch.opener).toEqual({ start: 0, end: 1 });
    expect(await cut('a.sh', text, 150)).toMatch(/^if \[[^]*\nelse\n/);
  });

  test.each([150, 400])('a README in %i tokens says what the project is', async (budget) => {
    const logo =
      '<a href="https://example.com/">\n  <img alt="The logo" src="https://example.com/logo.svg">\n</a>\n\n';
    const badges = times(3, (n) => `[![Build status ${n}][image${n}]][url${n}]\n`);
    const parts = times(20, (n) => `## Part ${n}\n\n${times(9, () => 'More is said here. ')}\n\n`);
    const kept = await cut('README.md', `${logo}# Shop\n\n${badges}\nA small web shop.\n\n${parts}`, budget);
    expect(kept).toMatch(/# Shop\n[^]*A small web shop/);
    expect(kept).not.toMatch(/<img|Build status/);
  });
});

describe('output', () => {
  const quiet = times(200, (n) => `step ${n} went well\n`);
  const frames = times(30, (n) => `  File "m${n}.py", line 1\n    call${n}()\n`);

  test.each([
    ['Exception: disk on fire\n'],
    ["thread 'main' panicked at src/main.rs:2:5\n"],
    ['Segmentation fault\n'],
    ['E0101 10:00:01.1 1 x.go:3] cannot sync\n'],
    ['panic: boom\n\ngoroutine 1 [running]:\nmain.explode()\n\t/app/main.go:12 +0x1a\n'],
  ])('a log keeps %j', async (event) => {
    expect(await cut('a.log', quiet + event + quiet, 400)).toContain(event);
  });

  test('a long traceback keeps its innermost frames and its last line', async () => {
    const text = `${quiet}Traceback (most recent call last):\n${frames}KeyboardInterrupt\n${quiet}`;
    expect(await cut('a.log', text, 400)).toContain('call29()\nKeyboardInterrupt\n');
  });

  test.each(['ci.txt', '(stdin)'])('%s without timestamps keeps its verdict', async (path) => {
    expect(await cut(path, `${quiet}FAILED test_x\n`, 300)).toContain('FAILED test_x');
  });
});
