import { get_encoding } from 'tiktoken';
import * as vscode from 'vscode';

export const INPUT_LIMIT = 4_000;

export interface Heard {
  messages: readonly vscode.LanguageModelChatRequestMessage[];
  tools: string[];
  /** Every message's text, tool results included. */
  text: string;
  /** Of the text and the tools, by `tiktoken`. */
  tokens: number;
}

type Respond = (request: Heard, say: (part: string | vscode.LanguageModelToolCallPart) => void) => unknown;

const provider = vscode.extensions.getExtension('test.model-provider')!;

/** Serves `test/small` through `vscode.lm` for the tests of the enclosing `describe`, and records its requests in `heard`. */
export function useEditorModel() {
  const model = { heard: [] as Heard[], respond: (() => {}) as Respond };
  beforeEach(async () => {
    model.heard = [];
    model.respond = (_, say) => say(`Answer ${model.heard.length}.`);
    const encoding = (sharedEncoding ??= get_encoding('o200k_base'));
    (await provider.activate()).serve({
      models: [
        {
          id: 'small',
          name: 'Small',
          family: 'gpt-4o',
          version: '1',
          maxInputTokens: INPUT_LIMIT,
          maxOutputTokens: 1_000,
          isUserSelectable: true,
          capabilities: { toolCalling: true },
        },
      ],
      async respond(_, messages, { tools = [] }, progress) {
        const text = messages.map(textOf).join('\n');
        const tokens = encoding.encode_ordinary(text + JSON.stringify(tools)).length;
        const request = { messages, tools: tools.map(({ name }) => name), text, tokens };
        model.heard.push(request);
        await model.respond(request, (part) =>
          progress.report(typeof part === 'string' ? new vscode.LanguageModelTextPart(part) : part),
        );
      },
    });
  });
  after(() => provider.exports.serve(undefined));
  return model;
}

let sharedEncoding: ReturnType<typeof get_encoding> | undefined;

export function textOf(part): string {
  return part.content?.map(textOf).join('') ?? part.value ?? JSON.stringify(part.input);
}
