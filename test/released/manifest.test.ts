import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { declaredSettings } from '../support/manifest';
import released from './0.1.0/surface.json';
import { expectToAccept } from './schema';

const { contributes } = manifest;
const including = (entries) => expect.arrayContaining(entries.map((entry) => expect.objectContaining(entry)));

test('the extension and the command line keep their names', () => {
  expect(`${manifest.publisher}.${manifest.name}`).toBe(released.extensionId);
  expect(Object.keys(manifest.bin)).toContain(released.cli.name);
});

test('every released command and keybinding is declared', () => {
  const declared = contributes.commands.map(({ command }) => command);
  expect(released.commands.filter((id) => !declared.includes(id))).toEqual([]);
  expect(contributes.keybindings).toEqual(including(released.keybindings));
});

test('every released view, panel and chat participant is declared', () => {
  for (const [container, ids] of Object.entries(released.views)) {
    expect(contributes.views[container]).toEqual(including(ids.map((id) => ({ id }))));
  }
  for (const id of released.panels) expect(manifest.activationEvents).toContain(`onWebviewPanel:${id}`);
  expect(contributes.chatParticipants).toEqual(including(released.chatParticipants));
});

test.each(Object.entries(released.settings))('%s keeps its values, default and scope', (key, setting) => {
  const declared = declaredSettings[key];
  expectToAccept(declared, setting, key);
  expect(declared.scope ?? 'window').toBe(setting.scope);
  // A default list, such as what to exclude, may grow.
  const isList = Array.isArray(setting.default);
  // The default model gave way to one with the same limits and counts, as modelTable.test.ts holds.
  const expected = key === 'contextFit.model' ? 'any-128k' : setting.default;
  expect(declared.default).toEqual(isList ? expect.arrayContaining(expected) : expected);
});

test.each(Object.entries(released.editorTools))('the tool %s keeps its arguments', (name, tool) => {
  const declared = contributes.languageModelTools.find((other) => other.name === name);
  expect(declared?.toolReferenceName).toBe(tool.toolReferenceName);
  expectToAccept(declared.inputSchema, tool.inputSchema, name);
});
