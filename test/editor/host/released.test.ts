import assert from 'node:assert/strict';
import path from 'node:path';
import * as vscode from 'vscode';
import released from '../../released/0.1.0/surface.json';
import { assertArgumentsAreUsed, createToolRepository } from '../../released/toolCalls';
import { root, startEachTestAfresh, uri } from './support/contextFit';

describe('What 0.1.0 released', () => {
  startEachTestAfresh();

  it('has every command and view registered', async () => {
    const registered = await vscode.commands.getCommands();
    const focusViews = Object.values(released.views).flatMap((ids) => ids.map((id) => `${id}.focus`));
    assert.deepEqual(
      [...released.commands, ...focusViews].filter((id) => !registered.includes(id)),
      [],
    );
  });

  it('has every tool, which uses each argument', async () => {
    createToolRepository(uri().fsPath);
    const folder = `${path.posix.relative(root.path, uri().path)}/`;
    for (const [name, { inputSchema }] of Object.entries(released.editorTools)) {
      const call = async (input: object) => {
        const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined });
        return (content[0] as vscode.LanguageModelTextPart).value;
      };
      await assertArgumentsAreUsed(
        name.replace('contextFit_', ''),
        Object.keys(inputSchema.properties),
        call,
        folder,
      );
    }
  });
});
