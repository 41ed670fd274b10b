import type { LanguageModelV3CallOptions, LanguageModelV3Message } from '@ai-sdk/provider';
import type { ChatRequest } from '../engine/chat/backend';
import type { Message, ToolCall } from '../engine/chat/conversation';
import { textAt } from './json';
import { argumentsOf } from './messages';

type Part = Extract<LanguageModelV3Message, { role: 'assistant' }>['content'][number];

export function callOptionsFor(request: ChatRequest): LanguageModelV3CallOptions {
  const prompt: LanguageModelV3Message[] = request.system
    ? [{ role: 'system', content: request.system }]
    : [];
  for (const message of request.messages.map(sdkMessage)) {
    const last = prompt.at(-1);
    // Gemini wants the results of parallel calls in one turn.
    if (message.role === 'tool' && last?.role === 'tool') last.content.push(...message.content);
    else prompt.push(message);
  }
  const tools = request.tools.map(({ name, description, inputSchema }) => {
    return { type: 'function', name, description, inputSchema } as const;
  });
  return { prompt, tools, maxOutputTokens: request.maxReplyTokens };
}

function sdkMessage(message: Message): LanguageModelV3Message {
  const { text } = message;
  switch (message.role) {
    case 'user':
      return { role: 'user', content: [{ type: 'text', text }] };
    case 'assistant': {
      // Anthropic refuses a blank text block.
      const said: Part[] = text.trim() === '' ? [] : [{ type: 'text', text }];
      return { role: 'assistant', content: [...said, ...(message.toolCalls ?? []).map(callPart)] };
    }
    case 'tool': {
      const call = { toolCallId: message.callId, toolName: message.name };
      return {
        role: 'tool',
        content: [{ type: 'tool-result', ...call, output: { type: 'text', value: text } }],
      };
    }
  }
}

function callPart(call: ToolCall): Part {
  const thoughtSignature = textAt(call.echo, 'thoughtSignature');
  return {
    type: 'tool-call',
    toolCallId: call.id,
    toolName: call.name,
    input: argumentsOf(call),
    ...(thoughtSignature && { providerOptions: { google: { thoughtSignature } } }),
  };
}
