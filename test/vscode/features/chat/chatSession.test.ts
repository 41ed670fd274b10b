import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BackendError, type ChatBackend } from '../../../../src/engine/chat/backend';
import { NEW_CONVERSATION, withPin } from '../../../../src/engine/chat/conversation';
import { backendFor } from '../../../../src/providers/main';
import { ChatSession, type SessionHost } from '../../../../src/vscode/features/chat/chatSession';
import type { Chat } from '../../../../src/vscode/features/chat/storedChats';
import { chatWith, says } from '../../../engine/chat/fixtures';
import { unusedPort } from '../../../support/loopback';

type Stream = ChatBackend['stream'];

const answers: Stream = async function* () {
  yield* says('An answer.');
};
const hangs: Stream = async function* (_request, signal) {
  yield* says('So far');
  if (!signal.aborted) await once(signal, 'abort');
};
const fails = (after: string): Stream =>
  async function* () {
    if (after) yield* says(after);
    throw new BackendError('The server went away.', { kind: 'cut-off' });
  };

/** A session whose model gives `streams` in turn. */
function sessionWith(streams: Stream[], overrides: Partial<SessionHost> = {}) {
  const { environment } = chatWith(() => [], { context: async () => '<files/>' });
  const backend: ChatBackend = { stream: (...args) => streams.shift()!(...args) };
  const saved: Chat[] = [];
  const host = {
    environment: async () => ({ ...environment, chatModel: { ...environment.chatModel, backend } }),
    selectedPaths: () => ['cart/index.ts', 'till/index.ts'],
    secretWarning: async (message) =>
      message.includes('§')
        ? { question: 'A secret', choices: [{ label: 'Redact', message: message.replace('§', '-') }] }
        : undefined,
    show: vi.fn(),
    save: (chat: Chat) => (saved.push(chat), chat.id),
    log: vi.fn(),
    offerModels: vi.fn(),
    ...overrides,
  };
  const session = new ChatSession({ id: 'a', conversation: NEW_CONVERSATION, draft: '' }, host);
  onTestFinished(() => session.close());
  const texts = () => session.state.conversation.messages.map(({ text }) => text);
  const streamed = () => vi.waitUntil(() => session.state.streaming, 30_000);
  return { session, host, saved, texts, streamed };
}

test('without a model the text stays, and a model is offered', async () => {
  const { session, host, texts } = sessionWith([], { environment: async () => undefined });
  await session.send('Why?');
  expect(session.chat.draft).toBe('Why?');
  expect(texts()).toEqual([]);
  expect(session.state).toMatchObject({ busy: false, error: expect.stringContaining('No model') });
  expect(host.offerModels).toHaveBeenCalledOnce();
});

test.each([
  [0, 'Use -'],
  [undefined, 'Use §'],
])('a message with a secret waits for a choice: %s', async (choice, sent) => {
  const { session, texts } = sessionWith([answers]);
  await session.send('Use §');
  expect([texts(), session.state.clarification?.question]).toEqual([[], 'A secret']);
  await session.clarify(choice);
  expect([texts(), session.chat.draft]).toEqual([[sent, 'An answer.'], '']);
});

test('a message stays a draft if its chat is left while it is scanned for secrets', async () => {
  const { session, saved, texts } = sessionWith([answers]);
  const sending = session.send('Why?');
  session.close();
  await sending;
  expect([texts(), saved.at(-1)?.draft]).toEqual([[], 'Why?']);
});

test('a secret in the objective gets a notice, until it is taken out', async () => {
  const { session } = sessionWith([]);
  await session.setObjective('Ship with §');
  expect(session.state.notices).toEqual([expect.stringContaining('seems to hold a secret')]);
  await session.setObjective('Ship');
  expect(session.state).toMatchObject({ notices: [], conversation: { objective: 'Ship' } });
});

test('a second message during a turn stays a draft, and edits made meanwhile outlast the turn', async () => {
  const { session, texts, streamed } = sessionWith([hangs]);
  const turn = session.send('Why?');
  await streamed();
  await session.send('And?');
  session.edit((old) => ({ ...withPin(old, 0, true), objective: 'Ship' }));
  session.stop();
  await turn;
  expect(texts()).toEqual(['Why?', 'So far']);
  expect(session.chat).toMatchObject({ draft: 'And?', conversation: { objective: 'Ship' } });
  expect(session.chat.conversation.messages[0]).toMatchObject({ pinned: true });
  expect(session.state).toMatchObject({ busy: false, streaming: '', error: undefined });
});

test('an answer under way is saved as it comes, and nothing is saved after closing', async () => {
  const { session, saved } = sessionWith([hangs]);
  const turn = session.send('Why?');
  await expect
    .poll(() => saved.at(-1)?.conversation.messages[1], { timeout: 30_000 })
    .toEqual({ role: 'assistant', text: 'So far', unfinished: 'stopped' });
  session.setDraft('Next');
  session.close();
  expect(saved.at(-1)?.draft).toBe('Next');
  const saves = saved.length;
  await turn;
  expect(saved).toHaveLength(saves);
});

test('a retry replaces the answer only if it brings one', async () => {
  const { session, host, texts } = sessionWith([fails('Half'), fails(''), answers]);
  await session.send('Why?');
  await session.retry();
  expect(texts()).toEqual(['Why?', 'Half']);
  expect(session.state.error).toBe('The server went away.');
  expect(host.log).toHaveBeenCalledTimes(2);
  await session.retry();
  expect(texts()).toEqual(['Why?', 'An answer.']);
  expect(session.state.error).toBeUndefined();
});

test('a retry that dies after a word leaves the old answer one step back, with its pin', async () => {
  const heard = vi.fn(answers);
  const { session, texts, saved } = sessionWith([answers, fails('Well'), fails(''), heard]);
  await session.send('Why?');
  session.edit((old) => withPin(old, 1, true));
  await session.retry();
  expect(texts()).toEqual(['Why?', 'Well']);
  expect(session.state.notices).toEqual([expect.stringContaining('pinned answer is set aside')]);
  const pinned = { role: 'assistant', text: 'An answer.', pinned: true };
  expect(saved.at(-1)?.setAside).toEqual({ 0: { position: 1, answers: [[pinned]] } });

  session.showAnswer(2);
  expect(texts()).toEqual(['Why?', 'Well']);
  session.showAnswer(0);
  expect(session.state.error).toBeUndefined();
  await session.retry();
  expect(session.state).toMatchObject({ notices: [], conversation: { messages: [{}, pinned] } });

  await session.send('And?');
  expect(JSON.stringify(heard.mock.calls[0][0])).not.toContain('Well');
  expect(saved.at(-1)?.setAside).toMatchObject({ 0: { position: 0, answers: [[{ text: 'Well' }]] } });
});

test.each([
  ['before any text', '', ['An answer.'], []],
  ['after some text', 'So far', ['So far'], [[{ text: 'An answer.' }]]],
])('closing during a retry, %s, keeps the old answer', async (_when, text, shown, setAside) => {
  const stream = vi.fn<Stream>(async function* (_request, signal) {
    if (text) yield* says(text);
    if (!signal.aborted) await once(signal, 'abort');
  });
  const { session, saved } = sessionWith([answers, stream]);
  await session.send('Why?');
  const turn = session.retry();
  await vi.waitUntil(() => stream.mock.calls.length > 0 && session.state.streaming === text, 30_000);
  session.setDraft('Next');
  session.close();
  await turn;
  expect(
    saved
      .at(-1)
      ?.conversation.messages.slice(1)
      .map(({ text }) => text),
  ).toEqual(shown);
  expect(saved.at(-1)?.setAside?.[0].answers).toMatchObject(setAside);
});

test("a new task replaces the last one in the box, follows the user's own words, and is not asked twice", async () => {
  const { session } = sessionWith([answers]);
  const offer = (task: string) => (session.offerTask(task), session.chat.draft);
  expect(offer('Fix the cart')).toBe('Fix the cart');
  expect(offer('Fix the till')).toBe('Fix the till');
  session.setDraft('My words');
  expect(offer('Fix the cart')).toBe('My words\n\nFix the cart');
  expect(offer('Fix the cart')).toBe('My words\n\nFix the cart');
  await session.send('Why?');
  expect(session.chat.conversation.objective).toBe('Why?');
  expect(offer('Why?')).toBe('');
});

test("the panel's last edit is recovered only if this chat never got it", async () => {
  const { session } = sessionWith([answers]);
  session.typeDraft({ text: 'Why?', time: 1 });
  await session.send('Why?');
  session.recoverDraft({ chatId: 'a', text: 'Why?', time: 1 });
  session.recoverDraft({ chatId: 'b', text: 'Elsewhere', time: 2 });
  expect(session.chat.draft).toBe('');
  session.recoverDraft({ chatId: 'a', text: 'And', time: 2 });
  expect(session.chat.draft).toBe('And');
});

test('the seconds of silence are counted until the turn ends', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { session, host } = sessionWith([hangs]);
  const turn = session.send('Why?');
  while (session.state.streaming !== 'So far') await new Promise(setImmediate);
  vi.advanceTimersByTime(70_000);
  expect(host.show).toHaveBeenLastCalledWith({ type: 'silence', seconds: 70 });
  session.stop();
  await turn;
  vi.advanceTimersByTime(5_000);
  expect(session.state.silentSeconds).toBe(0);
});

test('the request shown says when nothing was sent', async () => {
  const url = `http://127.0.0.1:${await unusedPort()}`;
  const nobody = backendFor({ api: 'openai', url }, { id: 'm', window: 8_192 });
  const { session } = sessionWith([(...args) => nobody.stream(...args), fails('Half')]);
  await session.send('Why?');
  expect(await session.request()).toMatch(/^Not sent\. .* cannot be reached/);
  await session.retry();
  expect(await session.request()).toMatch(/^Sent to M/);
  session.edit((old) => ({ ...old, objective: 'word '.repeat(9_000) }));
  await session.send('And?');
  await session.retry();
  expect(await session.request()).toMatch(/^Your last question or retry was not sent\..*\nSent to M/);
});

test('a chat that another window changed goes on as a copy, and says so', async () => {
  const { session } = sessionWith([answers], { save: () => 'copy' });
  await session.send('Why?');
  expect(session.state).toMatchObject({ id: 'copy', notices: [expect.stringContaining('Another window')] });
});

test('a choice answers the clarification, and typing on withdraws it', async () => {
  const { session, texts } = sessionWith([answers]);
  await session.send('Fix index.ts');
  session.setDraft('Fix index.ts now');
  expect(session.state.clarification).toBeUndefined();
  await session.send('Fix index.ts now');
  await session.clarify(7);
  expect(texts()).toEqual([]);
  await session.clarify(1);
  expect(texts()).toEqual(['Fix till/index.ts now', 'An answer.']);
  expect(session.chat.draft).toBe('');
});

test('the meter follows the draft, and says why the next request cannot be built', async () => {
  const { session } = sessionWith([]);
  const measured = async (signal = new AbortController().signal) => {
    await session.measure(signal);
    return session.state;
  };
  const empty = (await measured()).meter!.history;
  session.setDraft('word '.repeat(200));
  expect((await measured(AbortSignal.abort())).meter!.history).toBe(empty);
  expect((await measured()).meter!.history).toBeGreaterThanOrEqual(empty + 200);

  session.edit((old) => ({ ...old, objective: 'word '.repeat(9_000) }));
  expect((await measured()).error).toContain('the objective');
  session.edit((old) => ({ ...old, objective: '' }));
  expect((await measured()).error).toBeUndefined();
});

test('the request shown is the next one until one has been sent', async () => {
  const { session } = sessionWith([answers]);
  session.setDraft('Why?');
  expect(await session.request()).toMatch(/^Not sent yet.*━ user ━+\n<files\/>\nWhy\?\n$/s);
  await session.send('Why?');
  session.setDraft('And?');
  expect(await session.request()).toMatch(/^Sent to M\..*━ user ━+\n<files\/>\nWhy\?\n$/s);
});

test('a chat that cannot be saved goes on, and says so', async () => {
  const save = () => {
    throw new Error('The disk is full.');
  };
  const { session, texts } = sessionWith([answers], { save });
  await session.send('Why?');
  expect(texts()).toEqual(['Why?', 'An answer.']);
  expect(session.state.error).toBe('This chat could not be saved. The disk is full.');
});
