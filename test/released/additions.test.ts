// What 0.2.0 added to the names and the stored formats. Never change the files in 0.2.0/.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { recordSchema } from '../../src/engine/sent/record';
import { journalSchema } from '../../src/node/edits/undoJournal';
import { StoredChats } from '../../src/vscode/features/chat/storedChats';
import { loadState } from '../../src/vscode/services/state/storedState';
import { folderWith } from '../support/folders';
import { declaredSettings } from '../support/manifest';
import { cli, DIST } from '../support/product';
import sent from './0.2.0/sent.json';
import released from './0.2.0/surface.json';
import undo from './0.2.0/undo.json';
import workspaceState from './0.2.0/workspaceState.json';

const { commands, languageModelTools } = manifest.contributes;
const expectAll = (wanted: string[], present: string[]) =>
  expect(wanted.filter((name) => !present.includes(name))).toEqual([]);

test('its commands, settings, tool arguments and exports are there', () => {
  expectAll(
    released.commands,
    commands.map(({ command }) => command),
  );
  expectAll(released.settings, Object.keys(declaredSettings));
  for (const [tool, names] of Object.entries(released.toolArguments))
    expectAll(
      names,
      Object.keys(languageModelTools.find(({ name }) => name === tool)!.inputSchema.properties),
    );
  expectAll(released.library, Object.keys(createRequire(import.meta.url)(join(DIST, 'index.js'))));
});

test.each(Object.entries(released.flags))('`%s` has its flags', (command, flags) => {
  const { out } = cli(folderWith(), [command, '--help']);
  expect(out).toContain(`Usage: context-fit ${command}`);
  expectAll(flags, out.split(/[\s,]+/));
});

test('a packed selection opens whole, with a remote repository and past commits', () => {
  const { state, problem } = loadState({
    get: (key) => workspaceState[key],
    keys: () => [],
    update: async () => undefined,
  });
  expect(problem).toBeUndefined();
  expect(Object.keys(state.selection)).toHaveLength(5_003);
  expect(state.selection).toMatchObject({
    'file:///shop/7': { picked: true, state: 'unticked' },
    'file:///shop/5000': { picked: true, state: 'ticked' },
    'context-fit-item:/files%20after%20main..fix': {
      origin: { kind: 'commitFiles', folder: 'file:///shop', range: 'main..fix' },
    },
    'context-fit-item:/cart': {
      origin: { kind: 'remote', url: 'https://example.com/cart', commit: 'a'.repeat(40), path: 'lib' },
    },
  });
});

test('a chat opens with the answer that Retry set aside', async () => {
  const chats = new StoredChats(
    () => join(import.meta.dirname, '0.2.0/chats'),
    (_path, why) => expect.unreachable(why),
  );
  expect(await chats.load('7c1e5a90-3d2b-4f68-8a47-e05b9c6d1f23')).toMatchObject({
    conversation: { messages: [{ text: 'Why?' }, { text: 'Second.' }] },
    setAside: { 0: { answers: [[{ text: 'First.', pinned: true }]], position: 1 } },
  });
});

test('the record of sent packs and the undo of edits open whole', () => {
  expect(recordSchema.parse(sent)).toEqual(sent);
  expect(journalSchema.parse(undo)).toEqual(undo);
});
