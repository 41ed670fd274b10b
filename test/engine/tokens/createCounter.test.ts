import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { counterFor, referenceCount } from '../../support/counters';
import { ENCODINGS, trickyText } from './texts';

const ROOT = join(import.meta.dirname, '../../..');
const SOURCE_FOLDERS = ['src', 'test', 'node_modules/eslint/lib/linter', 'node_modules/ignore'];
const TRANSLATIONS = ['ja', 'ko', 'ru', 'tr', 'zh-cn'].map(
  (language) => `node_modules/typescript/lib/${language}/diagnosticMessages.generated.json`,
);

function sourceFiles(folder: string) {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(ts|js|md|json)$/.test(name))
    .map((name) => join(folder, name));
}

describe.each(ENCODINGS)('%s equals tiktoken', (encoding) => {
  function check(text: string, label = JSON.stringify(text)) {
    expect(counterFor(encoding).count(text), label).toBe(referenceCount(text, encoding));
  }

  it('on real source', () => {
    const files = SOURCE_FOLDERS.flatMap(sourceFiles);
    expect(files.length).toBeGreaterThan(30);
    for (const file of files) check(readFileSync(join(ROOT, file), 'utf8'), file);
  });

  it('on real prose in other scripts', () => {
    for (const file of TRANSLATIONS) check(readFileSync(join(ROOT, file), 'utf8').slice(0, 30_000), file);
  });

  it('on random text that mixes every kind of character', () => {
    fc.assert(
      fc.property(trickyText, (text) => check(text)),
      { seed: 1, numRuns: 8000 },
    );
  });

  it('on contractions in every case', () => {
    const endings = 's S ſ t T m M d D re rE Re RE ve vE Ve VE ll lL Ll LL l r le x'.split(' ');
    for (const word of ['', ' ', 'it', ' I', ' DON', ' we', '中', '1', '!']) {
      for (const ending of endings) {
        for (const rest of ['', 'e', 'tore', 'ELF', "'s"]) check(`${word}'${ending}${rest}`);
      }
    }
  });

  it('on runs of every length across the limits of the cache and of a token', () => {
    for (const unit of ['a', 'A', ' ', '=', '\n', '\0', '7', 'é', '中', '😀']) {
      for (let length = 0; length <= 140; length++) check(unit.repeat(length));
    }
  });

  it('on pieces that differ only in their last bytes, once they are cached', () => {
    const letters = [...'abcdefghijklmnopqrstuvwxyz'];
    const endings = letters.flatMap((a) => letters.flatMap((b) => letters.map((c) => a + b + c)));
    for (const stem of [' ', ' over', ' internat', ' internationaliz']) {
      check(endings.map((ending) => stem + ending).join(''), stem);
    }
  });

  it('on letters new in Unicode 16, and on those of Unicode 17, which it does not know', () => {
    for (const letter of ['\u1c89', '\u{10d4a}', '\u{105c0}', '\ua7ce', '\u{10940}', '\u{323b0}']) {
      check(`${letter}'s the${letter}(x) ${letter}.name`);
    }
  });

  it.each(['<|endoftext|>', 'a<|endofprompt|>b', '<|fim_prefix|>'])(
    'on %s, which is ordinary text',
    (text) => {
      check(text);
      expect(counterFor(encoding).count(text)).toBeGreaterThan(3);
    },
  );

  it('on lone surrogates, which count as U+FFFD', () => {
    check('a\ud800 \udc00\ud800');
    const { count } = counterFor(encoding);
    expect(count('a\ud800 \udc00\ud800')).toBe(count('a\ufffd \ufffd\ufffd'));
  });
});

describe.each(ENCODINGS)('countByLine in %s', (encoding) => {
  const totalsOf = (text: string) => [...counterFor(encoding).countByLine(text)];

  it.each([
    ['', [0]],
    ['one', [0, 1]],
    ['\n', [0, 1]],
    ['one\n', [0, 2]],
    ['one\ntwo', [0, 2, 3]],
    ['one\r\ntwo\r\n', [0, 2, 4]],
    ['one\rtwo\u2028', [0, referenceCount('one\rtwo\u2028', encoding)]],
    ['中\n文', [0, 2, 3]],
    // The three line ends are one piece, which starts on the first line.
    ['one\n\n\ntwo', [0, 2, 2, 2, 3]],
    ['one;\n\n  two', [0, 2, 2, 4]],
  ])('gives %j the totals %j', (text, totals) => {
    expect(totalsOf(text)).toEqual(totals);
  });

  it('equals tiktoken on the lines so far, where no piece spans a line end', () => {
    const lines = ['function größe(a) {\n', '\treturn "中文😀";\r\n', '}\n', 'export default 1234'];
    const expected = [0, 1, 2, 3, 4].map((n) => referenceCount(lines.slice(0, n).join(''), encoding));
    expect(totalsOf(lines.join(''))).toEqual(expected);
  });

  it('has a total for each line, rising from 0 to the count', () => {
    fc.assert(
      fc.property(trickyText, (text) => {
        const totals = totalsOf(text);
        expect(totals).toHaveLength(1 + (text.match(/[^\n]*\n|[^\n]+/g)?.length ?? 0));
        expect(totals).toEqual(totals.toSorted((a, b) => a - b));
        expect([totals[0], totals.at(-1)]).toEqual([0, referenceCount(text, encoding)]);
      }),
      { seed: 2, numRuns: 1000 },
    );
  });
});
