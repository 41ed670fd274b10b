import { decodeAs } from './encodings';
import { ALPHABETS, IDEOGRAPHIC, type Alphabet, type Ideographic } from './languages';

export interface Guess {
  readonly encoding: string;
  readonly certain: boolean;
}

/** What a character outside ASCII costs between its neighbours, in bits: the less likely, the more. */
type Cost = (character: string, before: string, after: string) => number;

const SAMPLE_BYTES = 2048;
const ASCII_BITS = 5;
const RARE_BITS = 20;
const BAD_BITS = 32;
/** How far the best reading must be ahead of any other to be called certain. */
const CERTAIN_BITS = 8;

/**
 * For bytes that are not valid UTF-8: reads their non-ASCII words in every encoding and takes the most
 * plausible text. Detectors that count n-grams over the whole file, such as chardet, see only the code
 * around a short comment.
 */
export function guessEncoding(bytes: Buffer): Guess {
  const sample = nonAsciiWords(bytes);
  const read = (
    encoding: string,
    rarity: number,
    cost: Cost,
  ): { encoding: string; text: string; bits: number } => {
    const { text } = decodeAs(sample, encoding);
    return { encoding, text, bits: rarity + textCost(text, cost) };
  };
  const readings = [
    read('utf-8', 0, utf8Cost),
    ...IDEOGRAPHIC.map((script) => read(script.encoding, script.rarity, ideographCost(script))),
    ...ALPHABETS.flatMap((alphabet) =>
      alphabet.encodings.map((encoding, at) =>
        read(encoding, alphabet.rarity + 2 * at, letterCost(alphabet)),
      ),
    ),
  ];
  const best = readings.reduce((a, b) => (b.bits < a.bits ? b : a));
  const contested = readings.some(({ text, bits }) => text !== best.text && bits < best.bits + CERTAIN_BITS);
  // Text that costs more than its bytes do is probably in an encoding that is not tried here.
  const implausible = best.bits > sample.length * 7.5;
  return { encoding: best.encoding, certain: !contested && !implausible };
}

/** Each run of non-ASCII bytes with two bytes around it, which hold any trail byte and the neighbours. */
function nonAsciiWords(bytes: Buffer): Buffer {
  const words = new Set<string>();
  let size = 0;
  for (const [word] of bytes
    .toString('latin1')
    .matchAll(/[^\x80-\xff]?(?:[\x80-\xff][^\x80-\xff]{0,2}){1,2048}/g)) {
    // A repeated word is no new evidence.
    if (!words.has(word)) size += word.length;
    words.add(word);
    if (size >= SAMPLE_BYTES) break;
  }
  return Buffer.from([...words].join('\n'), 'latin1');
}

function textCost(text: string, cost: Cost): number {
  const characters = Array.from(text);
  let bits = 0;
  characters.forEach((character, at) => {
    bits +=
      character < '\x80' ? ASCII_BITS : cost(character, characters[at - 1] ?? ' ', characters[at + 1] ?? ' ');
  });
  return bits;
}

/** Legacy text seldom forms a valid sequence of three bytes, but often one of two in an unusual script. */
function utf8Cost(character: string): number {
  if (character === '\uFFFD') return 16;
  if (character >= '\u0800') return 4;
  return /[\xa0-\u017fα-ωА-я]/.test(character) ? 5 : 14;
}

function letterCost({ letters, latin }: Alphabet): Cost {
  return (character, before, after) => {
    const rank = Math.max(letters.indexOf(character), letters.indexOf(character.toLowerCase()));
    if (rank < 0) return symbolCost(character, before, after);
    let bits = latin ? 2.5 + Math.log2(rank + 2) * 0.6 : 3 + rank * 0.12 + (rank / 26) ** 3;
    if (/\p{Lu}/u.test(character)) bits += capitalCost(before);
    if (latin)
      return bits + (before >= '\xc0' ? 3 : 0) + (isAsciiLetter(before) || isAsciiLetter(after) ? 0 : 3);
    if (before < '\x80' && after < '\x80') bits += 4;
    return bits + (isAsciiLetter(before) ? 6 : 0) + (isAsciiLetter(after) ? 6 : 0);
  };
}

function capitalCost(before: string): number {
  if (/\p{Ll}/u.test(before)) return 10;
  return /\p{Lu}/u.test(before) ? 0.2 : 2;
}

function symbolCost(character: string, before: string, after: string): number {
  if (character === '\uFFFD' || character < '\xa0') return BAD_BITS;
  if (character === '’') return isAsciiLetter(before) ? 5 : 10;
  if (/[\xa0«»“”„‘–—…•€£©®™°§±²³µ×·¿¡№ºª،]/.test(character)) {
    return /\p{L}/u.test(before) && /\p{L}/u.test(after) ? 14 : 8;
  }
  if (/[─-▓]/.test(character) && character === before) return 2;
  return /[\xc0-\xff]/.test(character) ? 12 : 15;
}

function ideographCost(script: Ideographic): Cost {
  const everyday = everydayCharacters(script);
  const alone = (character: string): number => {
    if (character === '\uFFFD') return BAD_BITS;
    if (/[ぁ-んァ-ヶー]/.test(character)) return script.kana ? 6.5 : 16;
    if (/[\u3000、。，：；（）！？「」“”・]/.test(character)) return 8;
    if (script.frequent.includes(character)) return 8;
    if (everyday.has(character)) return 13;
    if (/[ｦ-ﾟ]/.test(character)) return 8.5;
    return /[‐-◯【】《》『』！-～]/.test(character) ? 14 : RARE_BITS;
  };
  return (character, before, after) =>
    alone(character) + (isAsciiLetter(before) ? 3 : 0) + (isAsciiLetter(after) ? 3 : 0);
}

const everydayByScript = new Map<Ideographic, Set<string>>();

function everydayCharacters(script: Ideographic): Set<string> {
  let characters = everydayByScript.get(script);
  if (!characters) {
    const bytes: number[] = [];
    for (let code = script.everyday[0]; code <= script.everyday[1]; code++) {
      if ((code & 0xff) >= script.lowestTrail) bytes.push(code >> 8, code & 0xff, 0x0a);
    }
    characters = new Set(decodeAs(Buffer.from(bytes), script.encoding).text.match(/[一-鿿가-힣]/g));
    everydayByScript.set(script, characters);
  }
  return characters;
}

function isAsciiLetter(character: string): boolean {
  return /[a-z]/i.test(character);
}
