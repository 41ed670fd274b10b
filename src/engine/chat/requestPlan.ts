import { tokenizerOf } from '../budget/model';
import { grouped } from '../model/numbers';
import type { Tokenizer } from '../model/tokenizer';
import { cutMiddle } from '../tokens/truncate';
import type { ChatRequest, ToolSchema } from './backend';
import { type Conversation, describeCall, lastQuestionIndex, type Message } from './conversation';
import type { ChatEnvironment, Meter } from './environment';
import { type ChatCounter, REQUEST_OVERHEAD, requestTokens, toolTokens } from './requestTokens';
import { slidingWindow, type Window } from './slidingWindow';
import { rootOf, type RootPart, systemText } from './systemPrompt';
import { type Shares, splitWindow } from './windowShares';

/** The room for each part of the next request, in our counter's tokens. */
export interface Plan {
  readonly shares: Shares;
  readonly counter: ChatCounter;
  /** Counts as our counter does, so budgets handed on are in the same tokens. */
  readonly tokenizer: Tokenizer;
  readonly root: readonly RootPart[];
  readonly tools: readonly ToolSchema[];
  readonly metadataFirst: boolean;
  readonly contextRoom: number;
  readonly historyRoom: number;
  readonly window: Window;
}

class RootTooLarge extends Error {}

/** The lines that join the root, the summary, the context and the question. */
const JOINTS = 16;
/** Shares of the prompt. */
const LEAST_HISTORY = 0.1;
const MOST_FOR_TOOLS = 0.3;

/** A large root is paid for by the history first, then by the context. */
export function planRequest(conversation: Conversation, environment: ChatEnvironment): Plan {
  const { chatModel, settings, toolbox } = environment;
  const { model, calibration } = chatModel;
  const counter = environment.tokenCache.wrap(chatModel.counter);
  const shares = splitWindow(model, calibration, settings.contextShare);
  const schemas = calibration.noTools ? [] : (toolbox?.schemas ?? []);
  const leastHistory = Math.ceil(shares.prompt * LEAST_HISTORY);

  const planWith = (tools: readonly ToolSchema[]): Omit<Plan, 'window' | 'tokenizer'> & { free: number } => {
    const metadataFirst = settings.metadataFirst && tools.length > 0;
    const root = rootOf(conversation, { ...settings, metadataFirst });
    const fixed = REQUEST_OVERHEAD + JOINTS + counter.count(systemText(root)) + toolTokens(tools, counter);
    const free = shares.prompt - fixed - shares.summary;
    const contextRoom = Math.max(0, Math.min(shares.context, free - leastHistory));
    return {
      shares,
      counter,
      root,
      tools,
      metadataFirst,
      contextRoom,
      historyRoom: free - contextRoom,
      free,
    };
  };
  const withTools = planWith(schemas);
  const toolsFit =
    toolTokens(schemas, counter) <= shares.prompt * MOST_FOR_TOOLS && withTools.free >= leastHistory;
  const plan = toolsFit ? withTools : planWith([]);
  if (plan.free < leastHistory) throw rootTooLarge(plan.root, leastHistory - plan.free, shares, environment);

  const tokenizer = { encoding: counter.encoding, factor: 1, exact: true };
  return { ...plan, tokenizer, window: slidingWindow(conversation.messages, plan.historyRoom, counter) };
}

/** Before a message is cut, it may have the room that the context left unused. */
export function withSpareContext(plan: Plan, conversation: Conversation, context: string): Plan {
  if (plan.window.cut.length === 0) return plan;
  const { counter } = plan;
  const historyRoom = plan.historyRoom + plan.contextRoom - counter.count(context);
  const window = slidingWindow(conversation.messages, historyRoom, counter);
  return window.start <= plan.window.start ? { ...plan, historyRoom, window } : plan;
}

/** The context goes with the question alone, so the history never repeats it and stays cacheable. */
export function buildRequest(
  plan: Plan,
  { summary: stored }: Conversation,
  context: string,
  { chatModel: { model } }: ChatEnvironment,
): { request: ChatRequest; meter: Meter; tokens: number } {
  const { shares, counter, root, tools, window } = plan;
  const summary = window.start > 0 ? cutMiddle(stored?.text ?? '', shares.summary, counter) : '';
  const question = lastQuestionIndex(window.messages);
  const messages = window.messages.map((message, index) =>
    index === question && context !== '' ? { ...message, text: `${context}\n${message.text}` } : message,
  );
  const request = {
    system: systemText(root, summary),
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
    contextBudget: scaled(plan.contextRoom),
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

function rootTooLarge(
  root: readonly RootPart[],
  shortfall: number,
  shares: Shares,
  { chatModel }: ChatEnvironment,
): Error {
  const size = (tokens: number): string => grouped(Math.ceil(tokens * shares.ratio));
  const parts = root.map(({ name, text }) => `${name} (${size(chatModel.counter.count(text))})`);
  return new RootTooLarge(
    `What is never pruned is ${size(shortfall)} tokens too large for the ${grouped(shares.window)}-token window: ` +
      `${new Intl.ListFormat('en').format(parts)}. Shorten or unpin some of it, or choose a larger model.`,
  );
}
