import { expect, test } from 'vitest';
import {
  EMPTY_RECORD,
  recordSchema,
  sentFile,
  withoutConversation,
  withPack,
} from '../../../src/engine/sent/record';
import { item } from '../../support/packs';

function packOf(text: string, kept: [number, number][], tokens = 10) {
  const files = [sentFile(item('a.ts', text).document, { path: 'a.ts', kept })];
  return { files, tokens, task: 'task', instructions: '', selected: '' };
}
const TEXT = 'a\nb\nc\nd\n';
const started = withPack(EMPTY_RECORD, packOf(TEXT, [[1, 1]]), 'copy');
const current = (record) => record.files.filter((file) => file.inConversation);

test('requested lines join those that the conversation has seen', () => {
  const record = withPack(started, { ...packOf(TEXT, [[3, 3]], 5), task: '' }, 'lines');
  expect(record.conversation).toMatchObject({ packs: 2, tokens: 15, task: 'task' });
  expect(current(record).map(({ seen }) => seen)).toEqual([
    [
      [1, 1],
      [3, 3],
    ],
  ]);
});

test.each(['lines', 'aside'] as const)(
  'a changed file that leaves as "%s" is still news for the next follow-up',
  (way) => {
    const record = withPack(started, packOf(`${TEXT}e\n`, [[3, 3]]), way);
    expect(current(record)).toEqual(current(started));
    expect(record.files).toHaveLength(2);
  },
);

test('a full copy starts over, and starting afresh keeps the versions', () => {
  expect(withPack(started, packOf(TEXT, [[2, 2]], 7), 'copy').conversation).toMatchObject({
    packs: 1,
    tokens: 7,
  });
  const afresh = withoutConversation(started);
  expect([afresh.conversation, current(afresh), afresh.files.length]).toEqual([undefined, [], 1]);
});

test('the record keeps a few versions of a file, and reads back as it was written', () => {
  const record = [1, 2, 3, 4, 5, 6].reduce(
    (old, n) => withPack(old, packOf(`${n}\n`, [[1, 1]]), 'aside'),
    started,
  );
  expect([record.files.length, current(record)]).toEqual([4, current(started)]);
  expect(recordSchema.parse(JSON.parse(JSON.stringify(record)))).toEqual(record);
});
