// What 0.1.0 stored must open whole. Follow the code where it moves, but never change the files in 0.1.0/.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DISK } from '../../src/node/platform/disk';
import { loadSet } from '../../src/node/sources/sets/openSets';
import { chatFolder } from '../../src/vscode/features/chat/chatFolder';
import { StoredChats } from '../../src/vscode/features/chat/storedChats';
import { restoreHistory } from '../../src/vscode/features/participant/history';
import { Calibrations } from '../../src/vscode/services/models/calibrations';
import { Servers } from '../../src/vscode/services/models/servers';
import { parseSettings } from '../../src/vscode/services/settings/parseSettings';
import { loadState, saveState } from '../../src/vscode/services/state/storedState';
import { folderWith } from '../support/folders';
import { DIST } from '../support/product';
import globalState from './0.1.0/globalState.json';
import participantTurns from './0.1.0/participantTurns.json';
import secretStorage from './0.1.0/secretStorage.json';
import downgradedState from './0.1.0/workspaceState.downgraded.json';
import workspaceState from './0.1.0/workspaceState.json';

const FIXTURES = join(import.meta.dirname, '0.1.0');
const SAVED_AT = 1_798_200_000_000;

function mementoWith(stored) {
  const values = structuredClone(stored);
  return {
    keys: () => Object.keys(values),
    get: (key, fallback?) => values[key] ?? fallback,
    update: async (key, value) => void (values[key] = JSON.parse(JSON.stringify(value))),
  };
}

const folder = 'file:///shop';
const PICKED = { picked: true, state: 'ticked' };
/** The rules that the stored selection and the saved set have in common. */
const RULES = {
  'file:///shop/src': PICKED,
  'file:///shop/src/big.ts': { cap: 200 },
  'file:///shop/src/core': { pinned: true },
  'file:///shop/src/core/util.ts': { pinned: false },
  'file:///shop/src/draft.ts': { state: 'unticked' },
  'file:///shop/src/old': { state: 'removed' },
  'file:///shop/src/vendor': { pinned: false, mapOnly: true },
  'file:///shop/src/vendor/patch.ts': { mapOnly: false },
  'file:///shop/notes/caf%C3%A9%20%231.md': PICKED,
  'file:///shop/main.ts': {
    ...PICKED,
    lines: [
      [2, 4],
      [9, 9],
    ],
  },
  'context-fit-item:/Problems': { ...PICKED, origin: { kind: 'problems' } },
  'context-fit-item:/uncommitted%20diff': {
    ...PICKED,
    origin: { kind: 'diff', folder, scope: { of: 'working' } },
  },
  'context-fit-item:/staged%20diff': { ...PICKED, origin: { kind: 'diff', folder, scope: { of: 'staged' } } },
  'context-fit-item:/diff%20since%20release%3A1': {
    ...PICKED,
    origin: { kind: 'diff', folder, scope: { of: 'since', ref: 'release/1' } },
  },
  'context-fit-item:/git%20log': { ...PICKED, origin: { kind: 'log', folder, commits: 20 } },
  'context-fit-item:/commits%20since%20release%3A1': {
    ...PICKED,
    origin: { kind: 'log', folder, commits: 5, since: 'release/1' },
  },
  'context-fit-item:/set%20docs': { ...PICKED, cap: 2000, origin: { kind: 'set', folder, name: 'docs' } },
};
const PACK_CHOICES = { task: 'Why is the total wrong?', prompts: ['bug', 'concise'], mapOnly: true };

describe('the stored selection', () => {
  const selection = {
    ...RULES,
    'file:///shop/src/keys.ts': { allowedSecrets: ['8b5ffbffd07d520b07ea785fd5151ad7'] },
    'context-fit-item:/uncommitted%20diff/staged.txt.diff': { state: 'unticked' },
    'context-fit-item:/clipboard': {
      ...PICKED,
      origin: { kind: 'text', text: 'Error: no price\n    at total (src/core/cart.ts:1:1)\n' },
    },
  };

  test('opens whole, also after it is saved again', async () => {
    const storage = mementoWith(workspaceState);
    const first = loadState(storage);
    await saveState(storage, first.state);
    for (const { state, problem } of [first, loadState(storage)]) {
      expect(problem).toBeUndefined();
      expect(state).toMatchObject({ ...PACK_CHOICES, sortBy: 'tokens' });
      expect(state.selection).toEqual(selection);
    }
  });

  test('opens from beside that of a newer version', () => {
    expect(loadState(mementoWith(downgradedState)).state).toMatchObject({
      selection: { 'file:///shop/src': PICKED },
      task: 'After a downgrade',
      sortBy: 'name',
    });
  });
});

test('a sets file opens whole', async () => {
  const unsaved = readFileSync(join(FIXTURES, 'context-fit.json'), 'utf8');
  const set = await loadSet(folder, 'checkout', DISK, { unsaved });
  const withChoice = (uri, choice) => ({ [uri]: { ...RULES[uri], ...choice } });
  expect(set).toMatchObject(PACK_CHOICES);
  expect(set.selection).toEqual({
    ...RULES,
    ...withChoice('file:///shop/main.ts', { pinned: true }),
    ...withChoice('file:///shop/notes/caf%C3%A9%20%231.md', { state: 'unticked' }),
    ...withChoice('context-fit-item:/git%20log', { mapOnly: true }),
  });
});

describe('a conversation', () => {
  const objective = 'Fix the total. Never change the tests.';
  const constraints = ['Never change the tests.'];
  const summary = { text: 'The total lacks the tax.', covers: 5 };
  const toolStep = [
    {
      role: 'assistant',
      text: 'Reading.',
      toolCalls: [
        { id: 'call_1', name: 'search', input: { query: 'total' }, echo: { thoughtSignature: 'c2lnbg==' } },
        { id: 'call_2', name: 'read', input: { path: 'src/cart.ts', startLine: 1 } },
      ],
    },
    { role: 'tool', callId: 'call_1', name: 'search', text: 'src/cart.ts:1 (1-3) total' },
    { role: 'tool', callId: 'call_2', name: 'read', text: '1|return sum;' },
  ];

  function storedChats() {
    const user = folderWith();
    const workspaceStorage = join(user, 'workspaceStorage/4d2c/context-fit.context-fit');
    cpSync(join(FIXTURES, 'chats'), join(workspaceStorage, 'chats'), { recursive: true });
    const places = { globalStorage: user, workspaceStorage, workspace: 'file:///shop', inBrowser: false };
    const fail = (_path, why) => expect.unreachable(why);
    return new StoredChats(() => chatFolder(places, fail), fail);
  }

  test('of the panel opens whole', async () => {
    expect(await storedChats().load(workspaceState.currentChat)).toMatchObject({
      draft: 'What about\ndiscounts?',
      lastRequest: expect.stringMatching(
        /^Sent to gpt-4o\n[^]*━ user ━+\nFix the total\. Never change the tests\.\n$/,
      ),
      conversation: {
        objective,
        constraints,
        summary: { ...summary, extractive: true },
        messages: [
          { role: 'user', text: objective, pinned: true },
          ...toolStep,
          { role: 'assistant', text: 'It leaves out the tax: 19 % of 5 €.', pinned: true },
          { role: 'user', text: 'Show the fix.', pinned: false },
          { role: 'assistant', text: 'Add', unfinished: 'length' },
          { role: 'user', text: 'Go on.' },
          { role: 'assistant', text: 'Multiply', unfinished: 'stopped' },
          { role: 'user', text: 'And then?' },
          { role: 'assistant', text: 'Round', unfinished: 'broken' },
        ],
      },
    });
  });

  test('of the panel is listed, also when it is only a draft', async () => {
    expect(await storedChats().list()).toMatchObject([
      {
        id: 'b3d91c40-27fe-4e85-a6d2-90c4f1e87a35',
        title: 'Not sent yet',
        questions: 0,
        savedAt: SAVED_AT + 60_000,
      },
      { id: '5f0c2b7e-8a41-4d36-9c1e-3b7a6d20e914', title: objective, questions: 4, savedAt: SAVED_AT },
    ]);
  });

  test("of @fit is rebuilt whole from its turns' metadata", () => {
    expect(restoreHistory(participantTurns)).toMatchObject({
      uris: ['file:///shop/src/cart.ts', 'file:///shop/docs'],
      conversation: {
        objective,
        constraints,
        summary,
        messages: [
          { role: 'user', text: objective },
          ...toolStep,
          { role: 'assistant', text: 'It leaves out the tax: 19 % of 5 €.' },
          { role: 'user', text: 'Show the fix.' },
          { role: 'assistant', text: 'Add', unfinished: 'length' },
        ],
      },
      pending: {
        message: 'Explain index.ts',
        quotes: ['export * from "./cart";'],
        choices: [
          { label: 'api/index.ts', message: 'Explain api/index.ts' },
          { label: 'web/index.ts', message: 'Explain web/index.ts' },
        ],
      },
    });
  });
});

describe('what is known of connected models', () => {
  const connections = [
    { name: 'local', api: 'openai', url: 'http://localhost:8080/v1', models: [{ id: 'coder' }] },
    { name: 'ollama', api: 'ollama', url: 'http://localhost:11434', models: [{ id: 'tiny' }] },
  ];
  const chatModels = () =>
    parseSettings((key) => ({ connections })[key], globalState['discoveries.v1']).chatModels;

  test('gives their limits', () => {
    expect(chatModels()).toMatchObject([
      { id: 'local/coder', name: 'Coder', window: 32_768, inputLimit: 30_000, outputLimit: 4_096 },
      { id: 'ollama/tiny', window: 2_048 },
      { id: 'vscode/copilot/gpt-4o', name: 'GPT-4o', inputLimit: 64_000, family: 'o200k' },
    ]);
  });

  test('gives their calibrations', () => {
    const now = vi.spyOn(Date, 'now').mockReturnValue(SAVED_AT + 60_000);
    onTestFinished(() => now.mockRestore());
    const calibrations = new Calibrations(mementoWith(globalState), expect.unreachable);
    expect(chatModels().map((model) => calibrations.of(model))).toEqual([
      { ratio: 1.25, window: 16_384, noTools: true },
      {},
      { ratio: 1.05 },
    ]);
  });

  test('gives their keys', async () => {
    const servers = new Servers({ secrets: mementoWith(secretStorage) });
    expect(await servers.keyFor('http://localhost:8080/v1')).toBe('key of the connection');
  });
});

// Only a running editor reads these, and a test cannot fill its storage. This catches a renamed one.
test.each([
  '"currentChat"',
  '"reportedChats"',
  '"discoveries.v1"',
  '"chats"',
  '"embeddings"',
  'embeddings.apiKey.v1 ',
])('the extension still uses the storage name %s', (name) => {
  expect(readFileSync(join(DIST, 'extension.js'), 'utf8').includes(name)).toBe(true);
});
