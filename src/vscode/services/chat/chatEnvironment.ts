import { setTimeout } from 'node:timers/promises';
import type { ChatEnvironment, ChatModel } from '../../../engine/chat/environment';
import { MessageTokenCache } from '../../../engine/chat/requestTokens';
import { pickedUris } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import type { Packer } from '../../../node/packer/packer';
import { packRequest } from '../packing/packRequests';
import { readChatSettings } from './chatSettings';
import { toolboxFor } from './toolbox';

export interface EnvironmentParts {
  readonly packer: Packer;
  /** Asked before each request, so that a chat follows the sidebar. */
  readonly selection: () => Selection;
  /** The ids of the chosen prompts, which open the context as they do a pack. */
  readonly prompts: readonly string[] | undefined;
  readonly partner: ChatModel;
  readonly summariser?: ChatModel;
  /** Without one, token counts last for this turn only. */
  readonly tokenCache?: MessageTokenCache;
}

/** What the conversation engine needs for one turn, the same for our panel and for `@fit`. */
export async function chatEnvironment({
  packer,
  selection,
  prompts,
  partner,
  summariser,
  tokenCache = new MessageTokenCache(),
}: EnvironmentParts): Promise<ChatEnvironment> {
  return {
    chatModel: partner,
    summariser,
    tokenCache,
    settings: await readChatSettings(packer),
    toolbox: toolboxFor(packer, selection),
    sleep: (milliseconds, signal) => setTimeout(milliseconds, undefined, { signal }),
    async context({ query, budget, tokenizer, mapOnly }, signal) {
      if (pickedUris(selection()).length === 0) return '';
      const request = packRequest(
        { selection: selection(), task: query, mapOnly, prompts },
        { budget, tokenizer, omitTask: true },
      );
      const { text, problem } = await packer.pack(request, { signal });
      if (problem?.kind === 'bad-source') throw new Error(problem.message);
      if (problem && problem.kind !== 'nothing-to-pack') {
        throw new Error(`The files do not fit the chat's share for context. ${problem.message}`);
      }
      return text;
    },
  };
}
