import { describe, expect, test } from 'vitest';
import { clarificationFor } from '../../../src/engine/chat/clarification';
import { constraintsIn } from '../../../src/engine/chat/constraints';

describe('constraints', () => {
  test.each([
    'Never touch production.',
    'never touch production',
    "Please don't add dependencies, e.g. lodash.",
    'Always answer in French.',
    '**Never** touch production.',
    'Do NOT, under any circumstances, touch production.',
    'Remember to never touch production.',
    "I don't want you to touch production.",
    'Can you fix it but never touch production?',
    'Never touch production, ok?',
    'The error handler must never throw.',
    'Every endpoint must have auth.',
    'No new dependencies.',
    'From now on, use tabs.',
    'The public API must not change.',
    'Fix the login, but do not modify config.yml.',
  ])('%j is one, verbatim', (rule) => {
    expect(constraintsIn(`Thanks. That works.\n${rule}\nWhat next?`)).toEqual([rule]);
  });

  test.each([
    'Never mind.',
    "Don't change anything yet.",
    'Do not push for now.',
    'src/f.ts:3: warning: field x must not be null',
    'src/f.ts:3: warning: do not use any',
    'TypeError: argument must not be None',
    'You must be joking.',
    'That must not be the cause.',
    'Always the same error here.',
    "Don't do that.",
    "I don't know why it fails.",
    "Don't worry about it.",
    'The lock is never released.',
    'Why must we never call it twice?',
    'Always fails on Mondays.',
    'Look:\n```\nNever call this twice.\n```',
    'Look:\n// Do not remove this line.',
    `Here is the licence.\n${'Words. '.repeat(500)}You must not sell it. ${'Words. '.repeat(500)}`,
  ])('%j holds none', (text) => {
    expect(constraintsIn(text)).toEqual([]);
  });

  test('one is found on either side of a huge paste', () => {
    expect(constraintsIn(`Never push.\n${'a line of a log\n'.repeat(50_000)}Do not restart it.`)).toEqual([
      'Never push.',
      'Do not restart it.',
    ]);
  });
});

describe('the ambiguity check', () => {
  const paths = ['index.ts', 'src/api/index.ts', 'src/web/index.ts', 'src/main.ts', 'a/util.ts', 'b/util.ts'];

  test('asks one question, and each choice settles it', () => {
    const asked = clarificationFor('Why does `index.ts` import util.ts?', paths)!;
    expect(asked.question).toBe('Which index.ts do you mean? 3 are selected.');
    expect(asked.choices[1]).toEqual({
      label: 'src/api/index.ts',
      message: 'Why does `src/api/index.ts` import util.ts?',
    });
    for (const { message } of clarificationFor('Explain (index.ts).', paths)!.choices) {
      expect(clarificationFor(message, paths)).toBeUndefined();
    }
  });

  test('takes no ordinary word for a folder', () => {
    expect(clarificationFor('Write a test for index.ts', ['src/index.ts', 'test/index.ts'])).toBeDefined();
  });

  test.each([
    'Explain main.ts',
    'Update the root index.ts',
    'Create index.ts in foo',
    'Explain api/index.ts',
    'Explain index.ts in the web folder',
    'Compare the index.ts files',
    'Check every index.ts',
    'Explain myindex.ts and index.tsx',
    'It prints:\n```\nat index.ts:3\n```',
  ])('lets %j pass', (message) => {
    expect(clarificationFor(message, paths)).toBeUndefined();
  });
});
