import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { decode, isKnownEncoding } from '../../../src/node/documents/decode';

const CODE =
  'export function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n';
const commented = (comment: string) => `${CODE.repeat(20)}// ${comment}\n${CODE}`;
const read = (content: Buffer, stated?: string) => {
  const decoded = decode(content, stated);
  return decoded && { text: decoded.text, notes: decoded.notes };
};
const guessed = (encoding: string, encodingDoubt = 'not-utf-8') => ({
  encoding,
  encodingUncertain: true,
  encodingDoubt,
});
const bytes = (...parts: (string | number[] | Buffer)[]) =>
  Buffer.concat(parts.map((part) => Buffer.from(part)));

describe('Unicode', () => {
  const text = commented('naïve 日本語 🙂');

  test.each(['', 'x', 'no final newline', text, 'a real \uFFFD', 'one\r\ntwo\r'])(
    'plain UTF-8 %#',
    (plain) => {
      expect(read(bytes(plain))).toEqual({ text: plain, notes: {} });
    },
  );

  test.each(['utf-8', 'utf-16le', 'utf-16be', 'utf-32le', 'utf-32be'])('the mark of %s wins', (encoding) => {
    const marked = iconv.encode(text, encoding, { addBOM: true });
    const notes = encoding === 'utf-8' ? {} : { encoding };
    expect(decode(marked, 'shiftjis')).toEqual({ text, encoding, hasByteOrderMark: true, notes });
  });

  test.each(['utf-8', 'utf-16le', 'utf-16be', 'shift_jis', 'windows-1251'])(
    'says enough to write %s back byte for byte',
    (encoding) => {
      for (const addBOM of [false, true]) {
        const stored = iconv.encode(commented('Считает общую сумму\r'), encoding, { addBOM });
        const decoded = decode(stored)!;
        expect(iconv.encode(decoded.text, decoded.encoding, { addBOM: decoded.hasByteOrderMark })).toEqual(
          stored,
        );
      }
    },
  );

  describe.each(['utf-16le', 'utf-16be'])('%s without a mark', (encoding) => {
    test.each([
      text,
      'ok\n',
      'Съешь же ещё этих мягких французских булок\n',
      '設定ファイルを読み込めませんでした。',
      '无法读取配置文件，请检查路径是否正确。\n',
      '最小化\n',
      '├── src\n│   └── a.ts\n',
      '설정 파일을 읽을 수 없습니다\n',
    ])('%#', (sample) => {
      const notes = guessed(encoding, 'no-byte-order-mark');
      for (const stated of [undefined, 'windows1252']) {
        expect(read(iconv.encode(sample, encoding), stated)).toEqual({ text: sample, notes });
      }
      expect(read(iconv.encode(sample, encoding), 'utf16')).toEqual({ text: sample, notes: { encoding } });
    });
  });

  test('UTF-16 that is cut short says so', () => {
    const cut = iconv.encode('done 🙂', 'utf-16le', { addBOM: true }).subarray(0, -1);
    expect(read(cut)).toEqual({ text: 'done \uFFFD\uFFFD', notes: { encoding: 'utf-16le', badBytes: 3 } });
  });

  test('only the bad bytes of UTF-8 are counted', () => {
    expect(read(bytes(text, '\uFFFD ', [0xff], ' ', [0xe6, 0x97]))).toEqual({
      text: `${text}\uFFFD \uFFFD \uFFFD`,
      notes: { ...guessed('utf-8'), badBytes: 3 },
    });
  });

  test.each(['Größe', 'naïve café', '日本語', 'Да 🙂'])(
    '%s with any one byte damaged is still UTF-8',
    (words) => {
      const whole = bytes(`// ${words}\n`);
      for (let at = 0; at < whole.length; at++) {
        for (const byte of [0x3f, 0x80, 0xe9, 0xff]) {
          const damaged = Buffer.from(whole).fill(byte, at, at + 1);
          expect(decode(damaged)?.text).toBe(damaged.toString());
        }
      }
    },
  );

  test('a stated encoding overrules the guess of damaged UTF-8', () => {
    expect(read(bytes('é', [0xe9]), 'latin1')).toEqual({ text: 'Ã©é', notes: { encoding: 'windows-1252' } });
  });

  test('ASCII with any one bad byte is kept, with a note', () => {
    for (let byte = 0x80; byte <= 0xff; byte++) {
      const decoded = decode(bytes(CODE, [byte], '\n', CODE));
      expect(decoded?.text.replace(/[^\n -~]/, '?')).toBe(`${CODE}?\n${CODE}`);
      expect(decoded?.notes.encodingDoubt).toBe('not-utf-8');
    }
  });
});

describe('legacy encodings', () => {
  test.each([
    ['windows-1252', 'Calcule le coût total, déjà arrondi à 5 €'],
    ['windows-1252', 'Größe der Einträge prüfen'],
    ['windows-1252', 'the user’s “total” — rounded'],
    ['shift_jis', '合計金額を計算する'],
    ['euc-jp', '合計金額を計算する'],
    ['gbk', '计算所有商品的总价'],
    ['big5', '計算所有商品的總價'],
    ['euc-kr', '전체 금액을 계산합니다'],
    ['windows-1251', 'Считает общую сумму'],
    ['iso-8859-5', 'Считает общую сумму'],
    ['koi8-u', 'Считает общую сумму'],
    ['cp866', 'Считает общую сумму'],
    ['windows-1250', 'Oblicza łączną wartość zamówień'],
  ])('%s in one comment: %s', (encoding, comment) => {
    const text = commented(comment);
    expect(read(iconv.encode(text, encoding))).toEqual({ text, notes: guessed(encoding) });
  });

  test('a comment far into a file is found', () => {
    const text = CODE.repeat(2000) + commented('合計金額を計算する');
    expect(decode(iconv.encode(text, 'shift_jis'))?.text).toBe(text);
  });

  test('capitals in Windows-1251 are not taken for the lower case of KOI8-R', () => {
    const text = commented('РАЗДЕЛИТЕЛЬ ПОЛЕЙ');
    expect(decode(iconv.encode(text, 'windows-1251'))?.text).toBe(text);
  });

  test.each([
    ['eucjp', 'euc-jp', '価'],
    ['Shift_JIS', 'shift_jis', '価'],
    ['windows1251', 'windows-1251', 'я'],
    ['iso88592', 'iso-8859-2', 'ą'],
    ['maccyrillic', 'maccyrillic', 'я'],
    ['ISO-8859-1', 'windows-1252', '“é”'],
    ['koi8r', 'koi8-r', 'я'],
    ['utf16be', 'utf-16be', '価'],
  ])('a stated %s wins', (stated, encoding, comment) => {
    const text = commented(comment);
    expect(read(iconv.encode(text, encoding), stated)).toEqual({ text, notes: { encoding } });
  });

  test('a stated encoding is obeyed for valid UTF-8, with a doubt', () => {
    expect(read(bytes('é'), 'latin1')).toEqual({ text: 'Ã©', notes: guessed('windows-1252', 'valid-utf-8') });
  });

  test('ASCII needs no note under a stated encoding', () => {
    expect(read(bytes(CODE), 'shiftjis')).toEqual({ text: CODE, notes: {} });
  });

  test('knows the ids of VS Code, and nothing that is not an encoding', () => {
    const ids =
      'utf8 utf8bom utf16le windows874 iso885915 macroman cp437 cp950 big5hkscs koi8ru koi8t gb18030';
    expect(ids.split(' ').filter((id) => !isKnownEncoding(id))).toEqual([]);
    expect(['', 'klingon', 'base64', 'hex', 'constructor', '__proto__'].filter(isKnownEncoding)).toEqual([]);
  });
});
