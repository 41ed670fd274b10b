import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { extension } from './support/contextFit';

describe('The manifest', () => {
  const { commands, keybindings } = extension.packageJSON.contributes;

  it('declares every command that the code registers, and no other', async () => {
    await extension.activate();
    // The editor adds commands of its own for each view, which have a second dot.
    const registered = (await vscode.commands.getCommands()).filter((id) => /^contextFit\.\w+$/.test(id));
    // Only the Budget view and a message's button run these.
    const internal = [
      'contextFit.revealSecret',
      'contextFit.setSecretAllowed',
      'contextFit.useChatPanel',
      'contextFit.setNarrow',
    ];
    assert.deepEqual(registered.sort(), [...commands.map(({ command }) => command), ...internal].sort());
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
