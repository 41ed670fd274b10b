import * as vscode from 'vscode';
import { AGENT_TOOLS, editorName, type ToolName } from '../../../engine/tools/definitions';
import type { Packer } from '../../../node/packer/packer';
import { editorRequest } from '../../services/packing/toolRequest';
import type { Store } from '../../services/state/store';

/** Copilot puts a pointer to a file in the place of a result of over 8,192 characters. */
const MOST_CHARACTERS = 8_000;
/** Our count is not the caller's, so a page that it finds too long is made again, smaller. */
const MOST_RETRIES = 4;
const RETRY_SHARE = 0.9;

/** Offers the tools to VS Code's agents. Some forks of VS Code have no such API. */
export function registerLanguageModelTools(packer: Packer, store: Store): vscode.Disposable {
  const { lm } = vscode as { lm?: Partial<typeof vscode.lm> };
  const registered = AGENT_TOOLS.flatMap(
    (name) => lm?.registerTool?.(editorName(name), toolFor(name, packer, store)) ?? [],
  );
  return vscode.Disposable.from(...registered);
}

function toolFor(name: ToolName, packer: Packer, store: Store): vscode.LanguageModelTool<unknown> {
  return {
    async invoke({ input, tokenizationOptions }, cancellation) {
      const controller = new AbortController();
      const abort = (): void => controller.abort(new vscode.CancellationError());
      const listener = cancellation.onCancellationRequested(abort);
      const request = {
        ...editorRequest(store.state.selection),
        call: { name, input },
        offered: AGENT_TOOLS,
      };
      const run = async (tokens: number): Promise<string> => {
        const ceiling = { tokens, characters: MOST_CHARACTERS };
        return (await packer.runTool({ ...request, ceiling }, { signal: controller.signal })).text;
      };
      try {
        const text = await (tokenizationOptions
          ? withinBudget(run, tokenizationOptions, cancellation)
          : run(MOST_CHARACTERS));
        return new vscode.LanguageModelToolResult([new vscode.LanguageModelTextPart(text)]);
      } finally {
        listener.dispose();
      }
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
