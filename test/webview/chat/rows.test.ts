import { expect, it } from 'vitest';
import { rowsOf, turnFailed } from '../../../src/webview/chat/rows';

const question = { role: 'user', text: 'Why?' };
const answer = { role: 'assistant', text: 'Because.' };
const turn = (messages, rest = {}) => ({
  conversation: { objective: '', constraints: [], messages },
  streaming: '',
  busy: false,
  ...rest,
});

it('folds results into the row that called for them, and gives the stream its future index', () => {
  const toolCalls = [
    { id: '0', name: 'read', input: { path: 'a.ts', line: 3 } },
    { id: '0', name: 'diff', input: {} },
  ];
  const results = ['first', 'second'].map((text) => ({ role: 'tool', callId: '0', name: '', text }));
  const rows = rowsOf(
    turn([question, { ...answer, toolCalls }, ...results], { busy: true, streaming: 'So' }),
  );
  expect(rows.map(({ index }) => index)).toEqual([0, 1, 4]);
  expect(rows[1].tools).toEqual([
    { name: 'read', input: 'a.ts · line: 3', result: 'first' },
    { name: 'diff', input: '', result: 'second' },
  ]);
});

it.each([
  ['on the last message', turn([question, answer]), [1], false],
  ['nowhere during a turn', turn([question], { busy: true }), [], false],
  ['with the error of a failed turn', turn([question], { error: 'Down' }), [], true],
  [
    'with the error of a broken answer',
    turn([question, { ...answer, unfinished: 'broken' }], { error: 'Cut' }),
    [],
    true,
  ],
  ['not with an error about the next turn', turn([question, answer], { error: 'Too large' }), [1], false],
])('offers Retry %s', (_, state, indexes, withError) => {
  expect(rowsOf(state).flatMap(({ retry, index }) => (retry ? [index] : []))).toEqual(indexes);
  expect(turnFailed(state)).toBe(withError);
});

it("puts a question's other answers on the last row of its answer, and steps only through the last question's", () => {
  const others = { position: 1, answers: [[answer]] };
  const toolStep = [
    { ...answer, toolCalls: [{ id: '0', name: 'diff' }] },
    { role: 'tool', text: '' },
  ];
  const messages = [question, ...toolStep, answer, question, answer, question, ...toolStep];
  const setAside = { 0: others, 4: { position: 0, answers: [] }, 6: others };
  const shown = (busy: boolean) =>
    rowsOf(turn(messages, { setAside, busy })).flatMap((row) =>
      row.others ? [[row.index, row.canStep]] : [],
    );
  expect(shown(false)).toEqual([
    [3, false],
    [7, true],
  ]);
  expect(shown(true)).toEqual([[3, false]]);
});
