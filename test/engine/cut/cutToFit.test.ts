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
