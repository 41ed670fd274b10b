import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { extension } from './support/contextFit';

describe('The manifest', () => {
  const { commands, keybindings } = extension.packageJSON.contributes;

  it('declares only commands that exist', async () => {
    await extension.activate();
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  });

  it('takes no key that VS Code uses on this platform', async () => {
    const defaults = await vscode.workspace.openTextDocument(
      vscode.Uri.parse('vscode://defaultsettings/keybindings.json'),
    );
    const bindings = [...defaults.getText().matchAll(/"key": "([^" ]+)[^"]*",\s+"command": "([^"]+)"/g)];
    for (const { command } of keybindings.filter(({ when }) => !when)) {
      const ownKey = bindings.find(([, , bound]) => bound === command)?.[1];
      const users = bindings.filter(([, key]) => key === ownKey).map(([, , bound]) => bound);
      assert.deepEqual(users, [command]);
    }
  });
});
