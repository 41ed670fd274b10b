// One person's chats in our panel: with a real llama.cpp server, then with a scripted one.
import { once } from 'node:events';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import path from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { startLlamaServer } from '../../support/llamaServer';
import { startLettersProxy, startChatServer, startToolCallProxy } from '../support/modelServers';
import { useEditor } from '../support/useEditor';

const code = (name: string, lines: number) =>
  Array.from({ length: lines }, (_, n) => `export const ${name}${n} = compute(${n});\n`).join('');

const EXTENSION = 'context-fit.context-fit';
const WINDOW = 4_096;
const TURNS = 30;
const TASK = 'Make checkout faster';
const CONSTRAINT = 'Never touch the production database.';
const FILES = {
  'cart/index.ts': code('cart', 400),
  'till/index.ts': code('till', 400),
  'notes.txt': 'Notes: ',
  'hours.txt': 'The shop opens at nine.',
};

function question(turn: number) {
  if (turn === 1) return TASK;
  if (turn === 3) return `What does cart3 do? ${CONSTRAINT}`;
  const paste = turn % 7 === 0 ? `\n\`\`\`\n${code('pasted', 500)}\`\`\`` : '';
  return `Turn ${turn}: what does cart${turn} compute, and how does till${turn} depend on it?${paste}`;
}

const llama = await startLlamaServer({ serves: 'chat', window: WINDOW });
const relay = await startLettersProxy(llama.url);
const scripted = await startChatServer();
const toolLlama = await startLlamaServer({ serves: 'tools', window: 32_768 });
const toolRelay = await startToolCallProxy(toolLlama.url, 'hours.txt');
afterAll(async () => {
  scripted.close();
  relay.close();
  await llama.stop();
  toolRelay.close();
  await toolLlama.stop();
});

describe('the chat panel', () => {
  const editor = useEditor({
    files: FILES,
    machineSettings: {
      'contextFit.connections': [
        {
          name: 'llama',
          api: 'openai',
          url: relay.url,
          models: [{ id: 'tiny.gguf', window: WINDOW, outputLimit: 12 }],
        },
        {
          name: 'tools',
          api: 'openai',
          url: toolRelay.url,
          models: [{ id: 'caller', window: 8_192, outputLimit: 200 }],
        },
        { name: 'script', api: 'openai', url: scripted.url, models: [{ id: 'actor', window: 8_192 }] },
      ],
    },
  });
  const lastAnswer = () => editor.chat.answers.last().innerText();
  const lastHeard = () => scripted.requests.at(-1)!.messages;

  async function setTask(task: string) {
    await editor.workbench.runCommand('Context Fit: Set Task');
    await editor.quickInput.widget.getByText('Task').first().waitFor();
    await editor.quickInput.submit(task);
  }

  async function shownRequest() {
    await editor.chat.button('Show request').click();
    await expect.poll(() => editor.activeEditor.title()).toBe('Chat Request.txt');
    const text = await editor.activeEditor.text();
    await editor.workbench.runCommand('View: Close Editor');
    return text;
  }

  it('opens from Send to Chat with the task, and keeps the text until a model is chosen', async () => {
    const { workbench, quickInput, chat } = editor;
    await workbench.runCommand('Context Fit: Add Workspace');
    await setTask('An older task');
    await workbench.runCommand('Context Fit: Send to Chat');
    await quickInput.pick('Context Fit Panel');
    await chat.ready();
    await expect.poll(() => chat.input.inputValue()).toBe('An older task');
    await setTask(TASK);
    await workbench.runCommand('Context Fit: Send to Chat');
    await expect.poll(() => chat.input.inputValue()).toBe(TASK);

    await chat.button('Send').click();
    expect(await chat.alert.innerText()).toContain('No model is connected');
    await quickInput.pick(/tiny/, 'tiny');
    await expect.poll(() => chat.frame.locator('.meter').innerText()).toContain('of 4,096 tokens');
    expect(await chat.input.inputValue()).toBe(TASK);
    expect(await shownRequest()).toMatch(/^Not sent yet.*cart0.*Make checkout faster/s);
  });

  it(`talks to llama.cpp for ${TURNS} turns in a small window, without an error`, async () => {
    const { chat } = editor;
    for (let turn = 1; turn <= TURNS; turn++) {
      await chat.ask(question(turn));
      expect(await chat.alert.allInnerTexts(), `turn ${turn}`).toEqual([]);
    }
    expect(await chat.answers.count()).toBe(TURNS);
    expect(await chat.frame.locator('.constraints').innerText()).toContain(CONSTRAINT);

    const request = await shownRequest();
    const [, system] = request.split(/^━+ .* ━+$/m);
    expect(request).toMatch(/^Sent to /);
    expect(system).toContain(CONSTRAINT);
    expect(system).toContain(TASK);
    expect(request).toContain('cart/index.ts');
    expect(request).toContain(question(TURNS));
    expect(request).not.toContain(question(3));

    await chat.frame.locator('.summary summary').click();
    const stateLine = /Summary of earlier turns:\n(\[.*\])/.exec(system)![1];
    expect(await chat.frame.locator('.summary').innerText()).toContain(stateLine);
  }, 300_000);

  it('has the conversation and the draft back after a reload', async () => {
    const { chat, workbench } = editor;
    await chat.input.fill('Half a thought');
    await editor.page.reload();
    await workbench.ready();
    await workbench.runCommand('Context Fit: Open Chat');
    await chat.ready();
    await expect.poll(() => chat.answers.count()).toBe(TURNS);
    await expect.poll(() => chat.input.inputValue()).toBe('Half a thought');
    expect(await chat.questions.nth(2).innerText()).toContain(CONSTRAINT);
    expect(await chat.frame.locator('.summary').count()).toBe(1);
  });

  it('starts a new chat, and copies and inserts its code', async () => {
    const { chat, workbench, quickInput, explorer, activeEditor } = editor;
    await chat.button('New Chat').click();
    await expect.poll(() => chat.questions.count()).toBe(0);
    await chat.button(/^Model: /).click();
    await quickInput.pick(/actor/, 'actor');
    await chat.button(/^Model: .*actor/).waitFor();

    const snippet = 'const less = a < b && "<b>";';
    scripted.replies.push({ text: `Compare them:\n\n\`\`\`ts\n${snippet}\n\`\`\`\n` });
    await chat.ask('How do I compare?');
    expect(await chat.objective.inputValue()).toBe('How do I compare?');
    expect(await workbench.copiedBy(() => chat.button('Copy code').click())).toBe(snippet);
    await chat.button('Insert code').click();
    await workbench.notification('Nothing was inserted').waitFor();
    await workbench.clearNotifications();

    await workbench.runCommand('View: New Editor Group to the Left');
    await explorer.open('notes.txt');
    await activeEditor.append('here ');
    await chat.button('Insert code').click();
    await editor.page.locator('.view-line', { hasText: 'less' }).click();
    await expect.poll(() => activeEditor.text()).toBe(`Notes: here ${snippet}`);
  });

  it("applies an answer's edits", async () => {
    const { chat, quickInput, activeEditor, workbench } = editor;
    expect(await chat.button('Apply').count()).toBe(0);
    scripted.replies.push({
      text: 'notes.txt\n```diff\n-Notes: here const less = a < b && "<b>";\n+Notes: none\n```\n',
    });
    await chat.ask('Clear notes.txt');
    await workbench.screenshot('chat-apply');
    await chat.button('Apply').click();
    await quickInput.row('notes.txt').waitFor();
    await editor.page.keyboard.press('Enter');
    await workbench.notification('Changed 1 file').waitFor();
    await expect.poll(() => activeEditor.text()).toBe('Notes: none');
    await workbench.clearNotifications();
  });

  it('sends an edited objective and a pinned message with every request', async () => {
    const { chat } = editor;
    await chat.objective.fill('Ship on Friday');
    await chat.objective.press('Enter');
    await chat.questions.first().hover();
    await chat.button('Pin message').first().click();
    await chat.ask('And then?');
    expect(lastHeard()[0].content).toMatch(/Ship on Friday.*Pinned messages:.*How do I compare\?/s);
    const request = await shownRequest();
    for (const { content } of lastHeard()) expect(request).toContain(content ?? '');
  });

  it("leaves a model's HTML, images and command links inert", async () => {
    const { chat } = editor;
    const html = `<img src="${scripted.url}/tag.png"><script>document.body.remove()</script>`;
    scripted.replies.push({
      text: `${html} ![pixel](${scripted.url}/pixel.png) [start over](command:contextFit.newChat)`,
    });
    await chat.ask('Show me.');
    const answer = chat.answers.last();
    expect(await answer.innerText()).toContain('<script>');
    expect(await answer.locator('img, script, [href]').count()).toBe(0);
    await answer.getByText('start over').click();
    await chat.ask('Still there?');
    expect(await chat.questions.count()).toBe(5);
    expect(scripted.strays).toEqual([]);
  });

  it('goes on while the panel is closed, and keeps the partial answer on Stop', async () => {
    const { chat, workbench } = editor;
    scripted.replies.push({
      text: 'The lock is taken first.\n\nThen the cart is read.\n\nAfter',
      then: 'hang',
    });
    await chat.input.fill('Explain the lock.');
    const { x, y } = (await chat.button('Send').boundingBox())!;
    await editor.page.mouse.click(x + 5, y + 5);
    await expect.poll(lastAnswer).toContain('The lock is taken first.');
    // The second click of a double click, once the button has become Stop.
    await editor.page.mouse.down({ clickCount: 2 });
    await editor.page.mouse.up({ clickCount: 2 });
    await chat.frame.locator('.clock', { hasText: /\d s/ }).waitFor();
    await workbench.screenshot('chat-silent');
    await workbench.runCommand('View: Close Editor');
    await editor.page.getByRole('tab', { name: 'Context Fit Chat' }).waitFor({ state: 'detached' });
    await workbench.runCommand('Context Fit: Open Chat');
    await chat.ready();
    expect(scripted.hanging).toBe(1);
    await chat.button('Stop').click();
    await expect.poll(lastAnswer).toMatch(/The lock is taken first.*After.*Stopped/s);
    await expect.poll(() => scripted.hanging).toBe(0);
    expect(await chat.alert.count()).toBe(0);
  });

  it('reports a cut stream, keeps what came, and retries', async () => {
    const { chat } = editor;
    scripted.replies.push({ text: 'The first half', then: 'cut' }, { text: 'The whole answer.' });
    await chat.ask('Explain the queue.');
    await chat.alert.waitFor();
    expect(await lastAnswer()).toContain('The first half');
    await chat.alert.getByRole('button', { name: 'Retry' }).click();
    await expect.poll(lastAnswer).toContain('The whole answer.');
    expect(await chat.frame.getByRole('log').innerText()).not.toContain('The first half');
    expect(await chat.alert.count()).toBe(0);
  });

  it('steps back to the answer before the retry, also after a reload', async () => {
    const { chat, workbench } = editor;
    await chat.idle();
    await workbench.reload();
    await chat.ready();
    await chat.button('Previous answer').click();
    await expect.poll(lastAnswer).toMatch(/The first half.*1 of 2/s);
    await workbench.screenshot('chat-answers');
    await chat.button('Next answer').click();
    await expect.poll(lastAnswer).toMatch(/The whole answer.*2 of 2/s);

    await chat.ask('Thanks.');
    expect(JSON.stringify(lastHeard())).not.toContain('The first half');
    await chat.frame.getByText('1 other answer').click();
    expect(await chat.answers.nth(-2).innerText()).toContain('The first half');
    await workbench.screenshot('chat-other-answers');
  });

  it('asks which file is meant before it spends a token, and sends anyway', async () => {
    const { chat } = editor;
    const before = scripted.requests.length;
    await chat.idle();
    await chat.send('What is wrong in index.ts?');
    await chat.button('till/index.ts').waitFor();
    expect(scripted.requests).toHaveLength(before);
    await chat.button('Send anyway').click();
    await expect.poll(() => lastHeard().at(-1)!.content).toMatch(/What is wrong in index\.ts\?$/);
    await expect.poll(() => chat.input.inputValue()).toBe('');
  });

  it("turns concise mode off, and raises the context's share", async () => {
    const { chat, quickInput } = editor;
    await chat.button('Concise').click();
    await expect.poll(() => chat.button('Concise').getAttribute('aria-pressed')).toBe('false');
    await chat.button('Raise its share').click();
    await quickInput.submit('50%');
    await expect.poll(() => chat.frame.locator('.meter').innerText()).toMatch(/up to 4,09\d tokens/);
  });

  it('reports a damaged chat, deletes one chat and opens another', async () => {
    const { chat, workbench, quickInput, page } = editor;
    const chats = path.join(editor.folder, '../data/User/globalStorage', EXTENSION, 'chats');
    writeFileSync(path.join(chats, readdirSync(chats)[0], 'damaged.json'), '{"version": 1,');
    await workbench.runCommand('Context Fit: Open Earlier Chat');
    await workbench.notification('damaged.json').waitFor();
    await quickInput.row('Ship on Friday').hover();
    await quickInput.row('Ship on Friday').getByLabel('Delete Chat').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await expect
      .poll(() => quickInput.rows.allInnerTexts())
      .toEqual([expect.stringContaining(`${TURNS} questions`)]);
    await quickInput.pick(TASK);
    await expect.poll(() => chat.answers.count()).toBe(TURNS);
  });

  it('runs a tool that llama.cpp calls, and hands it the result', async () => {
    const { chat, quickInput, workbench } = editor;
    await chat.button('New Chat').click();
    await expect.poll(() => chat.questions.count()).toBe(0);
    await chat.button(/^Model: /).click();
    await quickInput.pick(/caller/, 'caller');
    await chat.button(/^Model: .*caller/).waitFor();
    await chat.send('When does the shop open?');
    await expect.poll(() => chat.answers.count(), { timeout: 120_000 }).toBe(2);
    await chat.idle();
    expect(await chat.alert.allInnerTexts()).toEqual([]);
    await chat.frame.locator('.tool-use summary').click();
    expect(await chat.frame.locator('.tool-use').innerText()).toMatch(/read\s+hours\.txt.*opens at nine/s);
    expect(await lastAnswer()).toMatch(/^[a-z ]{20}/);
    const [call, result] = toolRelay.requests.at(-1)!.slice(-2);
    expect(result).toMatchObject({
      tool_call_id: call.tool_calls![0].id,
      content: expect.stringContaining('opens at nine'),
    });
    await workbench.screenshot('chat-tool-call');
  }, 180_000);

  it('has its chats at another port, with those that 0.1.0 stored at the first', async () => {
    const { chat, page, quickInput, workbench } = editor;
    const storage = path.join(editor.folder, '../data/User/workspaceStorage');
    const released = path.join(import.meta.dirname, '../../released/0.1.0/chats');
    cpSync(released, path.join(storage, readdirSync(storage)[0], EXTENSION, 'chats'), { recursive: true });

    const address = new URL(page.url());
    const firstPort = Number(address.port);
    const forwarder = createServer((browser) => {
      const server = connect(firstPort, '127.0.0.1');
      browser.on('error', () => server.destroy()).pipe(server);
      server.on('error', () => browser.destroy()).pipe(browser);
    });
    onTestFinished(() => void forwarder.close());
    await once(forwarder.listen(0, '127.0.0.1'), 'listening');
    address.port = String((forwarder.address() as AddressInfo).port);
    await page.goto(address.href);
    await workbench.ready();

    await workbench.runCommand('Context Fit: Open Earlier Chat');
    for (const title of [TASK, 'When does the shop open?', 'Not sent yet'])
      await quickInput.row(title).waitFor();
    await workbench.screenshot('chat-earlier');
    await quickInput.pick(/Fix the total/);
    await chat.ready();
    await expect.poll(() => chat.questions.count()).toBe(4);
  }, 180_000);
});
