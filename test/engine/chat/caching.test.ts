// Chats about real code, this project's engine, through the real packer.
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { ChatRequest, ReplyEvent } from '../../../src/engine/chat/backend';
import { withUserMessage } from '../../../src/engine/chat/conversation';
import { FileMemory } from '../../../src/engine/chat/fileMemory';
import { previewRequest } from '../../../src/engine/chat/turn';
import { recordOf, restoreHistory } from '../../../src/vscode/features/participant/history';
import { counterFor } from '../../support/counters';
import { folderWith, writeFiles } from '../../support/folders';
import { textOfTokens } from '../../support/packs';
import { localPacker, requestFor } from '../../support/product';
import { chatWith, isSummaryRequest, MODEL, promptTokens, says, type Script, SUMMARY } from './fixtures';

const ENGINE = join(import.meta.dirname, '../../../src/engine');
/** Twenty functions on one topic, how a budget is spent. Each is short enough for the smallest window. */
const FUNCTIONS = readdirSync(join(ENGINE, 'fit'))
  .sort()
  .flatMap((name) => [
    ...readFileSync(join(ENGINE, 'fit', name), 'utf8').matchAll(
      /^(?:export )?(?:async )?function ([a-z]+[A-Z]\w+)\(.*\r?\n(?:(?:[ )].*)?\r?\n){4,20}\}$/gm,
    ),
  ])
  .slice(0, 20)
  .map(([text, name]) => ({ name, lines: text.split(/\r?\n/) }));
const questionOn = (name: string) =>
  `When the files are over the budget and must be cut, what does ${name} do, and what does it return?`;

const answers: Script = (request) => says(isSummaryRequest(request) ? SUMMARY : textOfTokens(300));
const textOf = ({ system, messages }: ChatRequest) =>
  [system, ...messages.map(({ role, text }) => `${role}\n${text}`)].join('\n');

function chatAbout(root: string, window: number, script = answers, overrides = {}) {
  const packer = localPacker();
  const picks = ['.'];
  const chat = chatWith(
    script,
    {
      context: ({ query: task, seen, ...limits }) =>
        packer.pack({
          ...requestFor(root, { picks, settings: { ...limits, task, omitTask: true } }),
          chat: { seen },
        }),
      ...overrides,
    },
    { ...MODEL, window, inputLimit: window },
  );
  const ask = async (text: string) => {
    expect(await chat.say(text)).toBeUndefined();
    return textOf(chat.requests.at(-1)!);
  };
  return { chat, ask, picks };
}

/** Of all the input tokens, those of summaries too, the share that repeats the start of the request before. */
function repeatedShare(requests: ChatRequest[]): number {
  const { count } = counterFor('o200k_base');
  const texts = requests.map(textOf);
  let [repeated, all] = [0, 0];
  texts.forEach((text, at) => {
    const previous = texts[at - 1] ?? '';
    let length = 0;
    while (length < text.length && text[length] === previous[length]) length++;
    repeated += count(text.slice(0, length));
    all += count(text);
  });
  return repeated / all;
}

test.each([
  [128_000, 0.7],
  [32_768, 0.7],
  [8_192, 0.3],
])(
  'in a window of %i, each of 20 turns has its lines, and over %f of the input repeats',
  async (window, share) => {
    const root = folderWith();
    for (const folder of ['allocate', 'cut', 'fit', 'map', 'rank', 'text', 'tokens'])
      cpSync(join(ENGINE, folder), join(root, folder), { recursive: true });
    const { chat, ask } = chatAbout(root, window);
    expect(FUNCTIONS).toHaveLength(20);
    for (const { name, lines } of FUNCTIONS) {
      const sent = await ask(questionOn(name));
      expect
        .soft(
          lines.filter((line) => !sent.includes(line)),
          name,
        )
        .toEqual([]);
    }
    for (const request of chat.requests)
      expect(promptTokens(request) + request.maxReplyTokens).toBeLessThanOrEqual(window);
    expect(chat.requests.some((request) => textOf(request).includes('More lines of'))).toBe(true);
    expect(repeatedShare(chat.requests)).toBeGreaterThan(share);
  },
  300_000,
);

const code = (name: string, value = 'old') =>
  Array.from(
    { length: 150 },
    (_, n) => `export function ${name}${n}x() {\n  return '${value} ${name} ${n}';\n}\n`,
  ).join('\n');
const shop = () => folderWith({ 'cart.ts': code('cart'), 'till.ts': code('till'), 'tax.ts': code('tax') });

test('a changed, deleted or deselected file is never sent as it was', async () => {
  const root = shop();
  const { ask, picks } = chatAbout(root, 16_000);
  const first = await ask('What does cart70x return?');
  const second = await ask('What does till90x return?');
  expect(second.startsWith(first)).toBe(true);
  expect(second).toContain("'old till 90'");

  writeFiles(root, { 'till.ts': code('till', 'newer') });
  const third = await ask('And till90x now?');
  expect(third).toContain("'newer till 90'");
  expect(third).not.toContain('old till');

  picks.splice(0, 1, 'till.ts', 'tax.ts');
  expect(await ask('What does cart70x return now?')).not.toContain('old cart');
  rmSync(join(root, 'till.ts'));
  expect(await ask('And till90x?')).not.toContain('newer till');
});

test('an earlier tool result leaves once a selected file has changed, or may have', async () => {
  const root = shop();
  const script = ({ messages }: ChatRequest): ReplyEvent[] =>
    messages.at(-1)!.text.endsWith('Read it.')
      ? [{ type: 'toolCall', call: { id: 'c', name: 'read', input: {} } }]
      : says('Done.');
  const toolbox = {
    schemas: [{ name: 'read', description: '', inputSchema: {} }],
    call: async () => 'As read',
  };
  const { chat, ask } = chatAbout(root, 16_000, script, { toolbox });
  await ask('Read it.');
  expect(await ask('Why?')).toContain('As read');
  const reloaded = { ...chat.environment, fileMemory: new FileMemory() };
  const next = withUserMessage(chat.conversation, 'And?');
  expect(textOf((await previewRequest(next, reloaded, new AbortController().signal)).request)).not.toContain(
    'As read',
  );

  writeFiles(root, { 'till.ts': code('till', 'newer') });
  for (const text of ['And now?', 'And then?']) expect(await ask(text)).not.toContain('As read');
  await ask('Read it.');
  expect(await ask('Why?')).toContain('As read');
});

test('a question about one place in a giant line gets that place', async () => {
  const entries = Array.from({ length: 3_000 }, (_, n) => `"key${n}x": "value${n}y"`);
  const { ask } = chatAbout(
    folderWith({ 'data.txt': `${entries.join(', ')}\n`, 'cart.ts': code('cart') }),
    8_192,
  );
  await ask('What does cart70x return?');
  expect(await ask('What is the value of key2222x?')).toContain('value2222y');
});

test("requests extend each other when the history is rebuilt from @fit's metadata, and a preview changes nothing", async () => {
  const { chat, ask } = chatAbout(shop(), 16_000);
  const turns: { prompt: string; metadata: unknown }[] = [];
  let previous = '';
  for (const prompt of ['Explain cart70x.', 'Explain till90x.', 'Explain tax120x.']) {
    const before = (chat.conversation = restoreHistory(JSON.parse(JSON.stringify(turns))).conversation);
    await previewRequest(
      withUserMessage(before, 'Explain tax5x'),
      chat.environment,
      new AbortController().signal,
    );
    const text = await ask(prompt);
    expect(text.startsWith(previous)).toBe(true);
    previous = text;
    turns.push({ prompt, metadata: recordOf(before, chat.conversation, []) });
  }
  const marked = chat.requests.map(({ messages }) =>
    messages.flatMap((message, at) => (message.cacheBreakpoint ? at : [])),
  );
  expect(marked).toEqual([[0], [0, 2], [0, 2, 4]]);
  expect(JSON.stringify(turns)).not.toMatch(/old cart|cacheBreakpoint/);
});
