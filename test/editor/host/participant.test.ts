import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { fakeGithubToken } from '../../support/secrets';
import {
  code,
  configure,
  copied,
  eventually,
  extension,
  run,
  startEachTestAfresh,
  uri,
  words,
  write,
} from './support/contextFit';
import { INPUT_LIMIT, textOf, useEditorModel } from './support/editorModel';

const execute = vscode.commands.executeCommand;

/** Sends a message from the Chat view, and waits for the end of the answer. */
function ask(message: string, attachFiles: unknown[] = []) {
  return execute<vscode.ChatResult>('workbench.action.chat.open', {
    query: `@fit ${message}`,
    modelSelector: { vendor: 'test', id: 'small' },
    attachFiles,
    blockOnResponse: true,
  });
}

async function transcript() {
  await execute('workbench.action.chat.copyAll');
  return vscode.env.clipboard.readText();
}

describe('@fit', () => {
  startEachTestAfresh();
  const model = useEditorModel();
  afterEach(() => execute('workbench.action.chat.newChat'));
  after(() => execute('workbench.action.closeAuxiliaryBar'));

  it('holds back a message with a secret until it is sent anyway', async () => {
    const message = `Why is ${fakeGithubToken(2)} refused?`;
    model.respond = (_, say) => say('An answer.');
    await ask(message);
    assert.equal(model.heard.length, 0);
    assert.match(await transcript(), /seems to hold a secret \(GitHub token\)/);
    await ask(message);
    assert.ok(model.heard[0].text.includes(message));
  });

  it('keeps the root and the references within the input limit, turn after turn', async () => {
    const token = fakeGithubToken(1);
    write({
      'selected.ts': code(2_000),
      'attached/notes.md': 'The attached fact.\n',
      'long.ts': `${code(900)}const chosenLine = '${token}';\n${code(900)}`,
    });
    await run('add', uri('selected.ts'));
    await configure('chat.instructions', 'Answer in Dutch.');
    await run('choosePrompts', 'bug');
    await run('addClipboardText', 'The pasted output.');
    model.respond = ({ text }, say) =>
      say(/^You help/.test(text) ? 'An answer.' : '[Project: shop | State: pasting]');

    await ask('Speed up the checkout.', [uri('attached')]);
    const range = { startLineNumber: 901, startColumn: 1, endLineNumber: 902, endColumn: 1 };
    await ask('Never touch production.', [{ uri: uri('long.ts'), range }]);
    assert.match(textOf(model.heard[1].messages.at(-1)), /long\.ts:901-901\nconst chosenLine = '.+';\n```$/);
    assert.equal(textOf(model.heard[1].messages[2]), 'An answer.');
    for (const size of [700, 6_000, 700]) await ask(`Read this:${words(size)}`);
    await ask('What does notes.md say?');

    const turns = model.heard.filter(({ text }) => text.startsWith('You help'));
    assert.equal(turns.length, 6);
    for (const { tokens, text } of model.heard) {
      assert.ok(tokens <= INPUT_LIMIT, `${tokens} tokens`);
      assert.ok(!text.includes(token));
    }
    assert.match(turns[0].text, /<instructions>\nFind the root cause.*The pasted output/s);
    assert.match(turns[0].text, /<file path="[^"]*selected\.ts">/);
    for (const { text } of [turns[0], turns[5]]) assert.match(text, /The attached fact/);
    assert.ok(Math.max(...turns.map(({ tokens }) => tokens)) > INPUT_LIMIT * 0.8);
    const root = textOf(turns[5].messages[0]);
    for (const part of [
      'Speed up the checkout.',
      'Answer in Dutch.',
      'Never touch production.',
      '[Project: shop | State: pasting]',
    ]) {
      assert.ok(root.includes(part), part);
    }
    const shown = await transcript();
    assert.match(shown, /Sent [\d,]+ of 4,000 tokens, with 3 files/);
    assert.match(shown, /its middle was left out/);
  });

  it('asks which file is meant before it spends a token, and asks only once', async () => {
    write({ 'client/index.ts': 'export const a = 1;\n', 'server/index.ts': 'export const b = 2;\n' });
    await ask('Explain index.ts', [uri()]);
    assert.equal(model.heard.length, 0);
    assert.match(await transcript(), /Which index\.ts do you mean\?/);

    await ask('Explain index.ts');
    assert.equal(model.heard.length, 1);
    assert.equal(model.heard[0].messages.length, 2);
    assert.match(model.heard[0].text, /const b = 2;[^]*\nExplain index\.ts$/);
  });

  it('runs a tool for the model and hands back the result', async () => {
    write({ 'a.ts': `export function a() {\n  return 'only in the body';\n}\n` });
    await run('add', uri('a.ts'));
    await configure('chat.metadataFirst', true);
    const input = { path: vscode.workspace.asRelativePath(uri('a.ts'), false) };
    model.respond = (_, say) =>
      say(model.heard.length === 1 ? new vscode.LanguageModelToolCallPart('call-1', 'read', input) : 'Done.');
    await ask('What is returned?');

    const [first, second] = model.heard;
    assert.ok(first.tools.includes('read'));
    assert.doesNotMatch(first.text, /only in the body/);
    const [call, result] = second.messages.slice(-2).map(({ content }) => content[0]);
    assert.deepEqual({ ...(call as object) }, { callId: 'call-1', name: 'read', input });
    assert.ok(result instanceof vscode.LanguageModelToolResultPart && result.callId === 'call-1');
    assert.match(textOf(result), /only in the body/);
  });

  it('offers Apply under an answer with edits, and under no other', async () => {
    model.respond = (_, say) => say('It is fine as it is.');
    await ask('Is it right?');
    assert.doesNotMatch(await transcript(), /^Apply$/m);
    model.respond = (_, say) => say('a.txt\n```\n<<<<<<< SEARCH\none\n=======\ntwo\n>>>>>>> REPLACE\n```\n');
    await ask('Change it anyway.');
    assert.match(await transcript(), /^Apply$/m);
  });

  it('keeps a partial answer when the model fails midway', async () => {
    model.respond = async (_, say) => {
      say('The lock is taken twice. ');
      await eventually(async () => assert.match(await transcript(), /The lock is taken twice/));
      throw new Error('The line dropped.');
    };
    const { errorDetails } = await ask('Why does it hang?');
    assert.equal(errorDetails?.message, 'Small failed: The line dropped.');

    model.respond = (_, say) => say('Fine.');
    await ask('Go on.');
    assert.match(model.heard[1].text, /Why does it hang\?\nThe lock is taken twice\./);
  });

  it("fits a copy to the editor's model once that is chosen", async () => {
    write({ 'a.ts': code(2_000) });
    await run('add', uri('a.ts'));
    await configure('model', 'vscode/test/small');
    await eventually(() => assert.equal(extension.exports.live.status.fit?.report.budget, 3_500));
    assert.match(await copied(), /value0 /);
  });
});
