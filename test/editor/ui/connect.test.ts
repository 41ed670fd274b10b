// One person connects a model, with a few slips on the way. Each test goes on from the one before.
import { readdirSync, readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { listen } from '../../support/listen';
import { useEditor } from '../support/useEditor';

const KEY = 'right-key-4f9a1c';
const WRONG_KEY = 'wrong-key-77b2e0';
const MODELS = [{ id: 'tiny', context_window: 6_000 }, { id: 'mystery' }];

describe('Connect a Model', () => {
  const editor = useEditor();
  const heard: string[] = [];
  const listModels: RequestListener = ({ url, headers: { authorization } }, response) => {
    heard.push(`${url} ${authorization}`);
    const refusal = { error: { message: `Incorrect API key: ${authorization}` } };
    const [status, body] =
      url !== '/v1/models'
        ? [404, {}]
        : authorization === `Bearer ${KEY}`
          ? [200, { data: MODELS }]
          : [401, refusal];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  };
  let origin: string;
  beforeAll(async () => {
    const server = await listen(listModels);
    origin = server.url;
    return server.close;
  });

  const asked = (text: string) => editor.quickInput.widget.getByText(text).first().waitFor();
  async function answer(question: string, text: string) {
    await asked(question);
    await editor.quickInput.submit(text);
  }
  async function choose(label: string) {
    await editor.quickInput.row(label).waitFor();
    await editor.quickInput.pick(label);
  }
  const dataFile = (name: string) => path.join(editor.folder, '../data', name);
  const connections = () =>
    JSON.parse(readFileSync(dataFile('Machine/settings.json'), 'utf8'))['contextFit.connections'];

  it('contacts only a confirmed address, and lets the user mend the address and the key', async () => {
    await editor.workbench.runCommand('Context Fit: Connect a Model');
    await choose('Another OpenAI-Compatible Server');
    await answer("The server's address", `${origin}/wrong`);
    await asked('API key is kept');
    expect(heard).toEqual([]);
    await editor.quickInput.submit('');
    await choose('Change the Address');
    await answer("The server's address", `${origin}/v1/`);
    await answer('API key is kept', WRONG_KEY);
    await expect.poll(() => heard.at(-1)).toBe(`/v1/models Bearer ${WRONG_KEY}`);
    await asked('Leave this empty to keep');
    expect(await editor.quickInput.widget.innerText()).not.toContain(WRONG_KEY);
    await editor.quickInput.submit(KEY);
    await choose('tiny');
    await asked('The window is 6,000 tokens, as the server reports');
    await editor.quickInput.input.press('Enter');

    await editor.workbench.notification('Connected 127.0.0.1/tiny').waitFor();
    expect(connections()).toEqual([
      { name: '127.0.0.1', api: 'openai', url: `${origin}/v1`, models: [{ id: 'tiny' }] },
    ]);
  });

  it('reuses the stored key, and asks for a window that nobody knows', async () => {
    await editor.workbench.runCommand('Context Fit: Connect a Model');
    await choose('127.0.0.1');
    await answer("The server's address", `${origin}/v1`);
    await answer('keep the stored key', '');
    await choose('mystery');
    await answer('Neither the server nor our table', '12k');
    await editor.workbench.notification('12,000 tokens, from your settings').waitFor();
    expect(connections()[0].models).toEqual([{ id: 'tiny' }, { id: 'mystery', window: 12_000 }]);
  });

  it('offers the models in the picker', async () => {
    await editor.workbench.runCommand('Context Fit: Choose Model');
    await asked('6k window · 127.0.0.1/tiny · ≈ estimated · can chat');
    await editor.quickInput.cancel();
  });

  it('leaves no key in settings or logs', () => {
    const files = readdirSync(dataFile('.'), { recursive: true, encoding: 'utf8' }).filter((name) =>
      /\.(json|log)$/.test(name),
    );
    expect(files.map((name) => path.basename(name))).toContain('Context Fit.log');
    expect(files.filter((name) => /(right|wrong)-key-/.test(readFileSync(dataFile(name), 'utf8')))).toEqual(
      [],
    );
  });

  it('deletes the key with the connection', async () => {
    await editor.workbench.runCommand('Context Fit: Remove a Connection');
    await choose('127.0.0.1');
    await editor.workbench.notification('Removed the connection').waitFor();
    expect(connections()).toEqual([]);
    await editor.workbench.runCommand('Context Fit: Connect a Model');
    await choose('Another OpenAI-Compatible Server');
    await answer("The server's address", `${origin}/v1`);
    await asked('Leave this empty if none is needed');
  });
});
