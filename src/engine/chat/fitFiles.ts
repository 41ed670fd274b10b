import { grouped, sum } from '../model/numbers';
import { cutMiddle } from '../tokens/truncate';
import { type Conversation, lastQuestionIndex } from './conversation';
import type { ChatEnvironment, ContextPack } from './environment';
import type { FilePart, RequestFiles } from './fileMemory';
import { planRequest, type RequestBudgets, type RequestPlan, withPackOf } from './requestPlan';

export interface PlanWithFiles {
  readonly plan: RequestPlan;
  readonly files: RequestFiles;
  /** For the user, when the system prompt has cost the files part of their share. */
  readonly squeezeNotice?: string;
}

const MAX_QUERY_TOKENS = 2_000;
/** A shorter question, such as "and why?", says too little to rank files by. */
const SHORT_QUESTION_LENGTH = 80;
/** Each reply corrects the estimate of tokens, and so moves the budgets. A change by this share needs no refit. */
const BUDGET_TOLERANCE = 0.1;

/**
 * Plans the next request with its files. The last request's files stay as they were, and the question gets the
 * lines that they lack. They are fitted anew only if they are out of date, if those lines have no room, or if the
 * history's start has moved, which changes the request's prefix anyway.
 */
export async function planWithFiles(
  conversation: Conversation,
  environment: ChatEnvironment,
  signal: AbortSignal,
): Promise<PlanWithFiles> {
  const { messages } = conversation;
  const initial = planRequest(conversation, environment);
  const { contextBudget: budget, tokenizer, metadataFirst: mapOnly, counter } = initial;
  const last = environment.fileMemory.recall(conversation);
  const index = lastQuestionIndex(messages);
  const request = { query: queryOf(conversation, initial), budget, tokenizer, mapOnly };
  const squeeze = describeSqueeze(initial);

  const packAfter = (parts: readonly FilePart[]): Promise<ContextPack> =>
    environment.context({ ...request, seen: parts.at(-1)?.seen }, signal).catch((error: unknown) => {
      if (squeeze === undefined || signal.aborted || !(error instanceof Error)) throw error;
      throw new Error(`${squeeze} ${error.message}`, { cause: error });
    });
  const partOf = ({ text, seen }: ContextPack): FilePart => ({
    text,
    seen,
    index,
    tokens: counter.count(text),
    question: messages[index]?.text ?? '',
  });
  const resultWith = (plan: RequestPlan, parts: readonly FilePart[], fittedTo: number): PlanWithFiles => {
    const hasChanged = parts.at(-1)?.seen?.texts !== last?.parts.at(-1)?.seen?.texts;
    const resultsFrom = Math.min(messages.length, hasChanged ? Infinity : (last?.resultsFrom ?? 0));
    const isFull = (parts[0]?.tokens ?? 0) > budget * (1 - BUDGET_TOLERANCE);
    return {
      plan,
      files: { parts, budget: fittedTo, start: plan.window.start, resultsFrom },
      squeezeNotice: isFull ? squeeze : undefined,
    };
  };
  const refitted = (pack: ContextPack): PlanWithFiles => {
    const part = partOf(pack);
    return resultWith(withPackOf(part.tokens, initial, conversation), [part], budget);
  };

  const [pack] = last?.parts ?? [];
  const drift = BUDGET_TOLERANCE * Math.min(budget, initial.historyBudget);
  if (last && pack?.seen && pack.tokens <= budget + drift && budget <= last.budget * (1 + BUDGET_TOLERANCE)) {
    const plan = withPackOf(pack.tokens, initial, conversation);
    // Without the earlier additions, the pack at least is still a cached prefix.
    const choices = last.parts.length > 1 ? [last.parts, [pack]] : [last.parts];
    for (const earlier of plan.window.start === last.start ? choices : []) {
      const next = await packAfter(earlier);
      if (!next.isAddition) return refitted(next);
      const parts = [...earlier.filter((part) => part === pack || part.text !== ''), partOf(next)];
      if (addedTokens(parts) <= plan.window.spare) return resultWith(plan, parts, last.budget);
    }
  }
  return refitted(await packAfter([]));
}

/** Of the parts after the whole pack, each with the line break that joins it to its question. */
export function addedTokens(parts: readonly FilePart[]): number {
  return sum(parts.slice(1).map(({ tokens }) => tokens && tokens + 1));
}

function queryOf({ messages, objective }: Conversation, { counter }: RequestBudgets): string {
  const [question = '', previous = ''] = messages
    .filter(({ role }) => role === 'user')
    .map(({ text }) => text)
    .reverse();
  const words = question.length < SHORT_QUESTION_LENGTH ? [question, previous, objective] : [question];
  return cutMiddle([...new Set(words)].join('\n').trim(), MAX_QUERY_TOKENS, counter);
}

function describeSqueeze({ contextBudget, shares, system, counter }: RequestBudgets): string | undefined {
  const lost = shares.context - contextBudget;
  const [largest] = system
    .map(({ name, text }) => ({ name, tokens: counter.count(text) }))
    .sort((a, b) => b.tokens - a.tokens);
  if (!largest || lost <= shares.context * BUDGET_TOLERANCE) return undefined;
  const size = (tokens: number): string => grouped(Math.round(tokens * shares.ratio));
  return (
    `What goes with every request leaves the files ${size(contextBudget)} of their ${size(shares.context)} tokens. ` +
    `The largest part of the system prompt is ${largest.name} (${size(largest.tokens)}).`
  );
}
