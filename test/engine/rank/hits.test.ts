import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createHitFinder } from '../../../src/engine/rank/hits';
import { parseQuery } from '../../../src/engine/rank/query';
import { stemOf, wordsOf } from '../../../src/engine/rank/words';

function found(task: string, text: string) {
  const query = parseQuery(task);
  const { lines, terms } = createHitFinder(query)(text);
  return terms.map((term, at) => `${lines[at]} ${query.terms[term].kind} ${query.terms[term].text}`);
}

test.each([
  ['parseURLQuery_2', ['parse', 'url', 'query', '2']],
  ['Café CRÈME', ['cafe', 'creme']],
  ['用户登录ok', ['用户', '户登', '登录', 'ok']],
])('%s splits into words', (text, words) => expect(wordsOf(text)).toEqual(words));

test.each([
  'parse parser parses parsed parsing',
  'query queries',
  'map maps mapped mapping',
  'validate validation validator',
  'create creation creating',
  'class classes',
  'option options',
  'файл файлов файлами',
])('%s share a stem', (words) => expect(new Set(words.split(' ').map(stemOf)).size).toBe(1));

test('words, pairs and names are found once a line, in any spelling', () => {
  expect(found('parseUser', 'PARSE_USER(user)\nsparse\nusers')).toEqual([
    '0 word parse',
    '0 word user',
    '0 pair parse user',
    '0 name parseUser',
    '2 word user',
  ]);
});

test('the quick scan finds each word that the plain split finds', () => {
  const part = fc.constantFrom(
    'id',
    'IDs',
    'URL',
    'Parse',
    'parser',
    'add',
    'Mapped',
    '_',
    '64',
    ' ',
    '.',
    'x',
  );
  const text = fc.array(part, { maxLength: 12 }).map((parts) => parts.join(''));
  const property = fc.property(text, text, (task, line) => {
    const query = parseQuery(task);
    const expected = wordsOf(line).flatMap((word) => query.words.get(stemOf(word)) ?? []);
    expect(createHitFinder(query)(line).terms).toEqual(expect.arrayContaining(expected));
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});
