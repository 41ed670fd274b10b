import fc from 'fast-check';
import { expect, test } from 'vitest';
import { conciseFilter } from '../../../src/engine/chat/conciseFilter';

function filtered(pieces: string[], question = 'Why does it hang?') {
  const filter = conciseFilter(question);
  return pieces.map((piece) => filter.push(piece)).join('') + filter.end();
}

const TRIMMED = [
  ['Sure! Here is the updated code:\n\n```js\nlet a;\n```', '```js\nlet a;\n```'],
  ["Great question! I'd be happy to help with that. The lock leaks.", 'The lock leaks.'],
  ['Certainly, here’s the fix:\n\n    unlock();\n', '    unlock();\n'],
  [
    'Sure! Here is the function that leaks the lock: `take`.',
    'Here is the function that leaks the lock: `take`.',
  ],
  ['Use a mutex.\n\nLet me know if you have any other questions!', 'Use a mutex.'],
  ['Use a mutex. I hope this helps! If you need anything else, feel free to ask.\n', 'Use a mutex.'],
  ['```\nx\n```\nHappy coding!', '```\nx\n```'],
];

const UNTOUCHED = [
  'Sure enough, the lock is never released.',
  'Certainly not: it deadlocks.',
  'Of course, this only works on Linux.',
  'Here is the bug: the lock is taken twice.',
  'OK is returned even when the write fails.',
  'Okay.',
  'Sure! Here you go.',
  'Absolutely nothing calls it.',
  'Use a mutex. Let me know if the build still fails on Node 18, since the flag differs there.',
  'Use a mutex. If you need ordering, use a queue.',
  'Use a mutex. Feel free to delete `old.ts`.',
  'Use a mutex. I hope this helps. But it is slower.',
  'Which index.ts do you mean?',
  'Let me know if you have any questions!',
  'The mail reads:\n\n```\nThanks.\nLet me know if you have any questions!',
  '- ```\n  x\nHope this helps.',
  'The mail reads:\n\n    Hope this helps!',
  'The mail reads:\n\n> Thanks. Hope this helps!',
  '```\nSure! Here is the code:\n```\n',
];

const CASES = [...TRIMMED, ...UNTOUCHED.map((text) => [text, text])];

test.each(CASES)('%j', (answer, expected) => {
  expect(filtered([answer])).toBe(expected);
  expect(filtered([...answer])).toBe(expected);
});

test('the result does not depend on how the stream is split', () => {
  const property = fc.property(
    fc.constantFrom(...CASES),
    fc.array(fc.nat(90)),
    ([answer, expected], cuts) => {
      const at = [0, ...cuts.sort((a, b) => a - b), answer.length + 90];
      expect(filtered(at.slice(1).map((end, index) => answer.slice(at[index], end)))).toBe(expected);
    },
  );
  fc.assert(property, { seed: 2, numRuns: 500 });
});

test('assent that answers a yes-or-no question stays', () => {
  expect(filtered(['Absolutely. It takes a lock.'], 'Is it thread-safe?')).toBe(
    'Absolutely. It takes a lock.',
  );
  expect(filtered(['Absolutely. It takes a lock.'], 'Can you explain it?')).toBe('It takes a lock.');
});

test.each([
  ['Any problem?', 'No problem. The tests cover it.'],
  ['What do you make of the lock?', 'No problem. It is released.'],
  ['How is the build?', 'OK. All tests pass.'],
  ['Fix the lock. Safe afterwards?', 'Absolutely. It is released.'],
  ['Explain whether it is safe.', 'Certainly. It takes a lock.'],
  ['I wonder about deleting it', 'Sure. Nothing calls it.'],
  ['Ist das sicher?', 'Absolutely. It takes a lock.'],
  ['The cache is thread-safe, right?', 'Absolutely. It takes the lock first.'],
  ['Is it safe to delete', 'Absolutely. Run the tests after.'],
  ['Can you call it from two threads?', 'Certainly. See lock.ts.'],
  ['Translate to English: Natürlich! Ich komme.', 'Of course! I am coming.'],
  ['Draft an email to the team', 'The fix is out.\n\nLet me know if you have any questions.'],
])('after %j, stock words are the answer', (question, answer) => {
  expect(filtered([...answer], question)).toBe(answer);
});

test('an ordinary answer is not held back', () => {
  const filter = conciseFilter('Why?');
  expect(['The', ' lock', ' leaks.', ' Release'].map((piece) => filter.push(piece))).toEqual([
    'The',
    ' lock',
    ' leaks.',
    ' Release',
  ]);
});
