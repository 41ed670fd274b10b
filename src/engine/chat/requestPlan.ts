import { tokenizerOf } from '../budget/model';
import { grouped } from '../model/numbers';
import type { Counter, Tokenizer } from '../model/tokenizer';
import { cutMiddle } from '../tokens/truncate';
import type { ToolSchema } from './backend';
import { type Conversation, describeCall, lastQuestionIndex, type Message } from './conversation';
import type { ChatEnvironment, MeteredRequest } from './environment';
import { type ChatCounter, REQUEST_OVERHEAD, requestTokens, toolTokens } from './requestTokens';
import { type HistoryWindow, slidingWindow } from './slidingWindow';
import { type SystemPart, systemPartsOf, systemText } from './systemPrompt';
import { splitWindow, type WindowShares } from './windowShares';

/** The budget for each part of the next request, in our counter's tokens. */
export interface RequestPlan {
  readonly shares: WindowShares;
  readonly counter: ChatCounter;
  /** Has no correction factor, so that the packer and the tools read budgets in our counter's tokens. */
  readonly tokenizer: Tokenizer;
  readonly system: readonly SystemPart[];
  readonly tools: readonly ToolSchema[];
  readonly metadataFirst: boolean;
  readonly contextBudget: number;
  readonly historyBudget: number;
  readonly window: HistoryWindow;
}

/** Tokens for the lines that join the system prompt, the summary, the context and the question. */
const SEPARATOR_TOKENS = 16;
/** Shares of the prompt. */
const MIN_HISTORY_SHARE = 0.1;
const MAX_TOOLS_SHARE = 0.3;

/** Divides the window. A large system prompt takes tokens from the history first, then from the context. */
export function planRequest(conversation: Conversation, environment: ChatEnvironment): RequestPlan {
  const { chatModel, settings, toolbox } = environment;
  const { model, calibration } = chatModel;
  const counter = environment.tokenCache.wrap(chatModel.counter);
  const shares = splitWindow(model, calibration, settings.contextShare);
  const schemas = calibration.noTools ? [] : (toolbox?.schemas ?? []);
  const minHistory = Math.ceil(shares.prompt * MIN_HISTORY_SHARE);

  const systemFor = (tools: readonly ToolSchema[]): SystemPart[] =>
    systemPartsOf(conversation, { ...settings, metadataFirst: settings.metadataFirst && tools.length > 0 });
  const available = shares.prompt - shares.summary - REQUEST_OVERHEAD - SEPARATOR_TOKENS;
  const freeWith = (tools: readonly ToolSchema[]): number =>
    available - counter.count(systemText(systemFor(tools))) - toolTokens(tools, counter);

  const freeWithTools = freeWith(schemas);
  const toolsFit =
    toolTokens(schemas, counter) <= shares.prompt * MAX_TOOLS_SHARE && freeWithTools >= minHistory;
  const tools = toolsFit ? schemas : [];
  const system = systemFor(tools);
  const free = toolsFit ? freeWithTools : freeWith([]);
  if (free < minHistory) throw tooLargeError(system, minHistory - free, shares, counter);

  const contextBudget = Math.max(0, Math.min(shares.context, free - minHistory));
  const historyBudget = free - contextBudget;
  const window = slidingWindow(conversation.messages, historyBudget, counter);
  const metadataFirst = settings.metadataFirst && tools.length > 0;
  const tokenizer = { encoding: counter.encoding, factor: 1, exact: true };
  return { shares, counter, tokenizer, system, tools, metadataFirst, contextBudget, historyBudget, window };
}

/** When a message had to be cut, gives the history the tokens that the context left unused. */
export function withSpareContext(
  plan: RequestPlan,
  conversation: Conversation,
  context: string,
): RequestPlan {
  if (plan.window.cut.length === 0) return plan;
  const { counter } = plan;
  const historyBudget = plan.historyBudget + plan.contextBudget - counter.count(context);
  const window = slidingWindow(conversation.messages, historyBudget, counter);
  return window.start <= plan.window.start ? { ...plan, historyBudget, window } : plan;
}

/** The context is attached only to the last question, so the history stays stable for prompt caches. */
export function buildRequest(
  plan: RequestPlan,
  { summary: stored }: Conversation,
  context: string,
  { chatModel: { model } }: ChatEnvironment,
): MeteredRequest & { tokens: number } {
  const { shares, counter, system, tools, window } = plan;
  const summary = window.start > 0 ? cutMiddle(stored?.text ?? '', shares.summary, counter) : '';
  const question = lastQuestionIndex(window.messages);
  const messages = window.messages.map((message, index) =>
    index === question && context !== '' ? { ...message, text: `${context}\n${message.text}` } : message,
  );
  const request = {
    system: systemText(system, summary),
    messages: tools.length > 0 ? messages : messages.map(withoutTools),
    tools,
    maxReplyTokens: shares.reply,
  };

  const tokens = requestTokens(request, counter);
  const parts = {
    summary: counter.count(summary),
    context: counter.count(context),
    history: counter.countMessages(window.messages),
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
  return { request, meter, tokens };
}

/** Strict servers refuse tool messages in a request that offers no tools. */
function withoutTools(message: Message): Message {
  if (message.role === 'tool') return { role: 'user', text: `(result)\n${message.text}` };
  if (message.role === 'user' || !message.toolCalls) return message;
  return { role: 'assistant', text: [message.text, ...message.toolCalls.map(describeCall)].join(' ').trim() };
}

function tooLargeError(
  system: SystemPart[],
  shortfall: number,
  shares: WindowShares,
  counter: Counter,
): Error {
  const size = (tokens: number): string => grouped(Math.ceil(tokens * shares.ratio));
  const parts = system.map(({ name, text }) => `${name} (${size(counter.count(text))})`);
  return new Error(
    `What goes with every request is ${size(shortfall)} tokens too large for the ${grouped(shares.window)}-token window: ` +
      `${new Intl.ListFormat('en').format(parts)}. Shorten or unpin some of it, or choose a larger model.`,
  );
}
