import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { ChatEnvironment, ChatModel, ChatSettings, Toolbox } from '../../engine/chat/environment';
import type { FileMemory } from '../../engine/chat/fileMemory';
import { MessageTokenCache } from '../../engine/chat/requestTokens';
import { pickedUris } from '../../engine/selection/picks';
import type { Selection } from '../../engine/selection/selection';
import type { SentPack } from '../../engine/sent/record';
import { CHAT_TOOLS, listingOf } from '../../engine/tools/definitions';
import type { Services } from './services';

/**
 * What the conversation engine needs for one turn, in the chat panel or of `@fit`. `selection` is called before
 * each request, so that a chat follows the sidebar. Without a `tokenCache`, token counts last for this turn
 * only.
 */
export async function chatEnvironment(
  services: Services,
  chatModel: ChatModel,
  selection: () => Selection,
  fileMemory: FileMemory,
  tokenCache = new MessageTokenCache(),
): Promise<ChatEnvironment> {
  const { configuration, packer, requests, store, models } = services;
  const { concise, metadataFirst, contextShare, instructions } = configuration.read().chat;
  const ownInstructions = { name: 'contextFit.chat.instructions', text: instructions };
  const { prompts } = store.state;
  let lastPack: SentPack | undefined;
  return {
    chatModel,
    tokenCache,
    fileMemory,
    summariser: await models.summariser(),
    settings: {
      concise,
      metadataFirst,
      contextShare,
      standing: [ownInstructions, ...(await agentsFiles(services))],
    },
    toolbox: toolboxFor(services, selection),
    sleep: (milliseconds, signal) => setTimeout(milliseconds, undefined, { signal }),
    onSend: () => services.sent.remember(lastPack, 'aside'),
    async context({ query, budget, tokenizer, mapOnly, seen }, signal) {
      if (pickedUris(selection()).length === 0) return { text: '' };
      const request = requests.build(
        { selection: selection(), task: query, mapOnly, prompts },
        { budget, tokenizer, omitTask: true },
      );
      const { problem, sent, ...pack } = await packer.pack({ ...request, chat: { seen } }, { signal });
      lastPack = sent;
      if (problem?.kind === 'bad-source') throw new Error(problem.message);
      if (problem && problem.kind !== 'nothing-to-pack') {
        throw new Error(`The files do not fit the chat's share for context. ${problem.message}`);
      }
      return { text: pack.text, seen: pack.seen, isAddition: pack.isAddition };
    },
  };
}

/** Each folder's AGENTS.md, decoded and redacted like any other file. An untrusted workspace gives none. */
async function agentsFiles({ packer, requests }: Services): Promise<ChatSettings['standing']> {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const uris = folders.map(({ uri }) => vscode.Uri.joinPath(uri, 'AGENTS.md').toString());
  const files = await packer.read(requests.forUris(uris));
  return files.map(({ path, text }) => ({ name: path, text }));
}

/** The tools that the model may call. Undefined when there is nothing to read. */
function toolboxFor({ packer, requests }: Services, selection: () => Selection): Toolbox | undefined {
  if (!vscode.workspace.workspaceFolders?.length && pickedUris(selection()).length === 0) return undefined;
  return {
    schemas: CHAT_TOOLS.map(listingOf),
    async call({ name, input }, { budget, tokenizer }, signal) {
      const request = requests.forTools(selection(), { tokenizer });
      const { text } = await packer.runTool(
        { ...request, call: { name, input }, offered: CHAT_TOOLS, ceiling: { tokens: budget } },
        { signal },
      );
      return text;
    },
  };
}
