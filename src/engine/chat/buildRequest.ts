import { tokenizerOf } from '../budget/model';
import { cutMiddle } from '../tokens/truncate';
import type { ChatRequest } from './backend';
import { type Conversation, describeCall, type Message } from './conversation';
import type { ChatEnvironment, MeteredRequest } from './environment';
import { addedTokens, type PlanWithFiles } from './fitFiles';
import { requestTokens, toolTokens } from './requestTokens';
import { withEarlierSteps } from './slidingWindow';
import { systemText } from './systemPrompt';

/** The pack opens the first message, and added lines open their question, so that each request extends the last. */
export function buildRequest(
  { plan, files }: PlanWithFiles,
  { summary: stored }: Conversation,
  { chatModel: { model } }: ChatEnvironment,
): MeteredRequest & { tokens: number } {
  const { shares, counter, system, tools, window, ownWords } = plan;
  const summary = window.start > 0 ? cutMiddle(stored?.text ?? '', shares.summary, counter) : '';
  const added = addedTokens(files.parts);
  const exchanges = withEarlierSteps(window.exchanges, window.spare - added, files.resultsFrom, counter);
  const messages = exchanges.flatMap(({ index, messages }, position) => {
    const texts = files.parts
      .filter((part, at) => part.text !== '' && (at === 0 ? position === 0 : part.index === index))
      .map(({ text }) => text);
    return messages.map((message, at) =>
      at === 0 && texts.length > 0 ? { ...message, text: [...texts, message.text].join('\n') } : message,
    );
  });
  const request = {
    system: systemText(system, summary, ownWords),
    messages: tools.length > 0 ? messages : messages.map(withoutTools),
    tools,
    maxReplyTokens: shares.reply,
  };

  const tokens = requestTokens(request, counter);
  const parts = {
    summary: counter.count(summary) + counter.count(ownWords),
    context: files.parts[0]?.tokens ?? 0,
    history: counter.countMessages(exchanges.flatMap((exchange) => exchange.messages)) + added,
    tools: toolTokens(tools, counter),
  };
  const scaled = (count: number): number => Math.round(count * shares.ratio);
  const meter = {
    window: shares.window,
    instructions: scaled(tokens - parts.summary - parts.context - parts.history - parts.tools),
    summary: scaled(parts.summary),
    context: scaled(parts.context),
    history: scaled(parts.history),
    tools: scaled(parts.tools),
    reply: shares.reply,
    contextBudget: scaled(plan.contextBudget),
    exact: tokenizerOf(model).exact && shares.ratio === 1,
  };
  return { request: { ...request, messages: withBreakpoints(request.messages) }, meter, tokens };
}

/** Marks the message with the pack, the end of the previous request, and the end of this one. */
function withBreakpoints(messages: readonly Message[]): ChatRequest['messages'] {
  const previousEnd = messages.findLastIndex(({ role }) => role === 'assistant') - 1;
  return messages.map((message, at) =>
    at === 0 || at === previousEnd || at === messages.length - 1
      ? { ...message, cacheBreakpoint: true }
      : message,
  );
}

/** Strict servers refuse tool messages in a request that offers no tools. */
function withoutTools(message: Message): Message {
  if (message.role === 'tool') return { role: 'user', text: `(result)\n${message.text}` };
  if (message.role === 'user' || !message.toolCalls) return message;
  return { role: 'assistant', text: [message.text, ...message.toolCalls.map(describeCall)].join(' ').trim() };
}
