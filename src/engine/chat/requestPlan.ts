import { grouped } from '../model/numbers';
import type { Counter, Tokenizer } from '../model/tokenizer';
import type { ToolSchema } from './backend';
import { type Conversation, lastQuestionIndex } from './conversation';
import type { ChatEnvironment } from './environment';
import { ownWords } from './ownWords';
import { type ChatCounter, REQUEST_OVERHEAD, toolTokens } from './requestTokens';
import { type HistoryWindow, slidingWindow } from './slidingWindow';
import { type SystemPart, systemPartsOf, systemText } from './systemPrompt';
import { splitWindow, type WindowShares } from './windowShares';

/** The budget for each part of the next request, in our counter's tokens. */
export interface RequestBudgets {
  readonly shares: WindowShares;
  readonly counter: ChatCounter;
  /** Has no correction factor, so that the packer and the tools read budgets in our counter's tokens. */
  readonly tokenizer: Tokenizer;
  readonly system: readonly SystemPart[];
  readonly tools: readonly ToolSchema[];
  readonly metadataFirst: boolean;
  readonly contextBudget: number;
  readonly historyBudget: number;
}

/** The budgets, and the history that fits beside the files. */
export interface RequestPlan extends RequestBudgets {
  readonly window: HistoryWindow;
  /** The user's short messages from before the window. They come out of `historyBudget`. */
  readonly ownWords: string;
}

/** Tokens for the lines that join the system prompt, the summary, the context and the question. */
const SEPARATOR_TOKENS = 16;
/** Shares of the prompt. */
const MIN_HISTORY_SHARE = 0.1;
const MAX_TOOLS_SHARE = 0.3;
/** Shares of the history's budget. */
const OWN_WORDS_SHARE = 0.2;
/** What fits in this stays even if it is summarised, as after a switch to a larger model. */
const MIN_USED_SHARE = 0.3;

/** Divides the window. A large system prompt takes tokens from the history first, then from the context. */
export function planRequest(conversation: Conversation, environment: ChatEnvironment): RequestBudgets {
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
  const metadataFirst = settings.metadataFirst && tools.length > 0;
  const tokenizer = { encoding: counter.encoding, factor: 1, exact: true };
  return { shares, counter, tokenizer, system, tools, metadataFirst, contextBudget, historyBudget };
}

/** The plan for a pack of this size: the history gets the tokens that the pack leaves unused. */
export function withPackOf(tokens: number, plan: RequestBudgets, conversation: Conversation): RequestPlan {
  const historyBudget = plan.historyBudget + plan.contextBudget - tokens;
  return { ...plan, historyBudget, ...planHistory(conversation, historyBudget, plan.counter) };
}

/**
 * Once messages have left the window, it starts where the summary ends, though more would fit. The start then stays
 * put until the next summary, as providers' caches need.
 */
function planHistory(
  { messages, summary }: Conversation,
  budget: number,
  counter: ChatCounter,
): Pick<RequestPlan, 'window' | 'ownWords'> {
  let window = slidingWindow(messages, budget, counter);
  if (window.start === 0) return { window, ownWords: '' };
  const question = lastQuestionIndex(messages);
  let from = Math.min(summary?.covers ?? 0, lastQuestionIndex(messages.slice(0, question)));
  if (from > window.start) {
    const asked = messages.slice(0, question + 1);
    from = Math.min(from, slidingWindow(asked, Math.floor(budget * MIN_USED_SHARE), counter).start);
  }
  for (let start = Math.max(from, window.start); ; start = window.start) {
    const words = ownWords(messages.slice(0, start), Math.floor(budget * OWN_WORDS_SHARE), counter);
    window = slidingWindow(messages, budget - counter.count(words), counter, start);
    if (window.start <= start) return { window, ownWords: words };
  }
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
