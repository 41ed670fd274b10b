import * as vscode from 'vscode';
import { AGENT_TOOLS, editorName, type ToolName } from '../../../engine/tools/definitions';
import type { Feature } from '../../feature';
import { lm } from '../../services/models/chatModels';
import type { Services } from '../../services/services';
import { withAbortSignal } from '../../services/ui/notifications';

/** Copilot replaces a result of over 8,192 characters with a pointer to a file. */
const MOST_CHARACTERS = 8_000;
/** The caller counts tokens differently, so a result that it finds too long is made again, smaller. */
const MOST_RETRIES = 4;
const RETRY_SHARE = 0.9;

/** Offers the tools to VS Code's agents. */
export function agentToolsFeature(services: Services): Feature {
  return {
    subscriptions: AGENT_TOOLS.flatMap(
      (name) => lm?.registerTool?.(editorName(name), toolFor(name, services)) ?? [],
    ),
  };
}

function toolFor(name: ToolName, { packer, requests, store }: Services): vscode.LanguageModelTool<unknown> {
  return {
    async invoke({ input, tokenizationOptions }, cancellation) {
      const request = {
        ...requests.forTools(store.state.selection),
        call: { name, input },
        offered: AGENT_TOOLS,
      };
      function answer(signal: AbortSignal): Promise<string> {
        const run = async (tokens: number): Promise<string> => {
          const ceiling = { tokens, characters: MOST_CHARACTERS };
          return (await packer.runTool({ ...request, ceiling }, { signal })).text;
        };
        return tokenizationOptions
          ? withinBudget(run, tokenizationOptions, cancellation)
          : run(MOST_CHARACTERS);
      }
      const text = await withAbortSignal(cancellation, answer, new vscode.CancellationError());
      return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
    },
  };
}

async function withinBudget(
  run: (tokens: number) => Promise<string>,
  options: vscode.LanguageModelToolTokenizationOptions,
  cancellation: vscode.CancellationToken,
): Promise<string> {
  let tokens = Math.min(options.tokenBudget, MOST_CHARACTERS);
  for (let retries = 0; ; retries++) {
    const text = await run(tokens);
    const counted = await options.countTokens(text, cancellation);
    if (counted <= options.tokenBudget || retries === MOST_RETRIES) return text;
    tokens = Math.floor((Math.min(tokens, text.length) * RETRY_SHARE * options.tokenBudget) / counted);
  }
}
