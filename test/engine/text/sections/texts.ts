import fc from 'fast-check';
import { SAMPLES } from './samples';

const LINES = SAMPLES.flatMap(({ text }) => text.split('\n'));
const ODD_LINES = [
  '',
  '```',
  '~~~',
  '# Title',
  '### Deep',
  '====',
  '---',
  '/*',
  '*/',
  '"""',
  'key:',
  '- a',
  '\r',
];

const line = fc
  .tuple(
    fc.constantFrom('', '', '  ', '    ', '\t'),
    fc.oneof(fc.constantFrom(...LINES), fc.constantFrom(...ODD_LINES), fc.string({ unit: 'binary' })),
  )
  .map((parts) => parts.join(''));

/** Lines of every language, shuffled with noise. */
export const jumble = fc.array(line, { maxLength: 80, size: 'max' }).map((lines) => lines.join('\n'));

/** A sample several times over with one stray line, so that it mostly still parses. */
export const damagedSample = fc
  .tuple(fc.constantFrom(...SAMPLES), line, fc.nat(60))
  .map(([{ path, text }, stray, at]) => ({
    path,
    text: text.repeat(5).split('\n').toSpliced(at, 0, stray).join('\n'),
  }));
