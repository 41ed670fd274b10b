import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { type Chat, StoredChats } from '../../../../src/vscode/features/chat/storedChats';
import { folderWith } from '../../../support/folders';

const CHAT: Chat = {
  id: 'a',
  draft: 'half \ud83d',
  lastRequest: 'Sent.',
  setAside: { 0: { position: 1, answers: [[{ role: 'assistant', text: 'First.', pinned: true }]] } },
  conversation: {
    objective: 'Fix\nthe cart',
    constraints: ['Never push.'],
    summary: { text: '[a | b]', covers: 1, extractive: true },
    messages: [
      { role: 'user', text: 'Why?', pinned: true },
      {
        role: 'assistant',
        text: '',
        toolCalls: [{ id: '1', name: 'read', input: { path: 'a' }, echo: 'x' }],
      },
      { role: 'tool', callId: '1', name: 'read', text: 'a' },
      { role: 'assistant', text: 'Beca', unfinished: 'broken' },
    ],
  },
};

function emptyStore() {
  const folder = join(folderWith(), 'chats');
  const problems: string[] = [];
  return {
    folder,
    problems,
    chats: new StoredChats(
      () => folder,
      (_path, why) => problems.push(why),
    ),
  };
}

test('chats come back whole, are listed newest first, and can be deleted', async () => {
  const { chats, problems } = emptyStore();
  expect(await chats.list()).toEqual([]);
  const now = vi.spyOn(Date, 'now').mockReturnValue(1);
  onTestFinished(() => now.mockRestore());
  chats.save(CHAT);
  now.mockReturnValue(2);
  chats.save({ id: 'b', draft: 'Unsent', conversation: { objective: '', constraints: [], messages: [] } });

  expect(chats.load('a')).toMatchObject(CHAT);
  expect(await chats.list()).toEqual([
    { id: 'b', title: 'Unsent', questions: 0, savedAt: 2 },
    { id: 'a', title: 'Fix the cart', opening: 'Why?', questions: 1, savedAt: 1 },
  ]);
  chats.delete('a');
  expect(chats.load('a')).toBeUndefined();
  expect(problems).toEqual([]);
});

test('fields that the schema does not list outlast a load and a save', () => {
  const { chats } = emptyStore();
  const messages = [{ role: 'user', text: 'Why?', mood: 'calm' }];
  const chat = { ...CHAT, colour: 'red', conversation: { ...CHAT.conversation, messages, notes: [1] } };
  chats.save(chat as Chat);
  chats.save(chats.load('a')!);
  expect(chats.load('a')).toMatchObject(chat);
});

test("two windows that write in one chat keep each other's words", async () => {
  const { chats, folder } = emptyStore();
  const otherWindow = new StoredChats(() => folder, expect.unreachable);
  chats.save(CHAT);
  expect(otherWindow.save({ ...otherWindow.load('a')!, draft: 'There' })).toBe('a');
  const id = chats.save({ ...CHAT, draft: 'Here' });
  expect(chats.save({ ...CHAT, id, draft: 'Here too' })).toBe(id);
  expect([chats.load('a')?.draft, chats.load(id)?.draft]).toEqual(['There', 'Here too']);
  expect(await chats.list()).toHaveLength(2);
});

test.each([
  ['cut short', (text: string) => text.slice(0, 50), /damaged/],
  ['empty', () => '', /damaged/],
  ['null', () => 'null', /damaged/],
  ['with a message that has no text', (text: string) => text.replace('"text":"Why?"', '"text":1'), /damaged/],
  ['from a newer version', (text: string) => text.replace('"version":1', '"version":2'), /newer version/],
])('a file that is %s is named, passed over and left alone', async (_name, spoil, why) => {
  const { chats, folder, problems } = emptyStore();
  chats.save(CHAT);
  const spoilt = spoil(readFileSync(join(folder, 'a.json'), 'utf8'));
  writeFileSync(join(folder, 'b.json'), spoilt);

  expect(chats.load('b')).toBeUndefined();
  expect((await chats.list()).map(({ id }) => id)).toEqual(['a']);
  expect(problems).toEqual([expect.stringMatching(why), expect.stringMatching(why)]);
  expect(readFileSync(join(folder, 'b.json'), 'utf8')).toBe(spoilt);
});
