import { grouped } from '../model/numbers';
import { cutMiddle } from '../tokens/truncate';
import type { ChatRequest } from './backend';
import { conciseFilter } from './conciseFilter';
import {
  type AssistantMessage,
  type Conversation,
  lastQuestionIndex,
  type Message,
  type ToolCall,
} from './conversation';
import type { ChatEnvironment, Meter, TurnOptions } from './environment';
import { buildRequest, type Plan, planRequest, withSpareContext } from './requestPlan';
import { type Attempt, exchange } from './streamReply';
import { summaryFor } from './summarise';

export interface TurnResult {
  /** With the user's text and any partial answer, whatever happened. */
  readonly conversation: Conversation;
  /** What broke the turn off, unless the user did. Its message is for the user. */
  readonly error?: Error;
}

const MOST_TOOL_STEPS = 12;
/** Of the history's room, for all the results of one step. */
const TOOL_RESULTS_SHARE = 0.5;
const ROOM_PER_TOOL_CALL = 250;
const LONGEST_QUERY_TOKENS = 2_000;
/** A shorter question, such as "and why?", says too little to choose files by. */
const SHORT_QUESTION_LENGTH = 80;

/** Answers the conversation's last message, which is the user's, with as many tool steps as that takes. */
export async function takeTurn(
  start: Conversation,
  environment: ChatEnvironment,
  options: TurnOptions,
): Promise<TurnResult> {
  const turn = new Turn(start, environment, options);
  try {
    await turn.run();
    return { conversation: turn.conversation };
  } catch (error) {
    if (options.signal.aborted) return { conversation: turn.conversation };
    return {
      conversation: turn.conversation,
      error: error instanceof Error ? error : new Error(String(error)),
    };
  }
}

/** The request that `conversation` would give now, without a word to any model, so with the summary as it is. */
export async function previewRequest(
  conversation: Conversation,
  environment: ChatEnvironment,
  signal: AbortSignal,
): Promise<{ request: ChatRequest; meter: Meter }> {
  const plan = planRequest(conversation, environment);
  const context = await contextFor(conversation, plan, environment, signal);
  const roomier = withSpareContext(plan, conversation, context);
  return buildRequest(roomier, conversation, context, environment);
}

class Turn {
  private readonly told = new Set<string>();

  constructor(
    public conversation: Conversation,
    private readonly environment: ChatEnvironment,
    private readonly options: TurnOptions,
  ) {}

  async run(): Promise<void> {
    for (let step = 0; step < MOST_TOOL_STEPS; step++) {
      const { text, calls, length } = await this.reply();
      if (calls.length === 0) {
        this.append({ role: 'assistant', text, ...(length && { unfinished: 'length' }) });
        if (text.trim() === '') this.tell('The model gave an empty answer.');
        return;
      }
      await this.useTools(text, calls);
    }
    this.tell(`Stopped after ${MOST_TOOL_STEPS} rounds of tool calls. Say "go on" to continue.`);
  }

  private async reply(): Promise<{ text: string; calls: ToolCall[]; length: boolean }> {
    const { chatModel, settings, sleep } = this.environment;
    const { messages } = this.conversation;
    const filter = settings.concise
      ? conciseFilter(messages[lastQuestionIndex(messages)]?.text ?? '')
      : undefined;
    const reply = { text: '', calls: [] as ToolCall[], length: false };
    const show = (text = ''): void => {
      reply.text += text;
      if (text !== '') this.options.onEvent({ type: 'text', text });
    };
    try {
      for await (const event of exchange({
        ...this.options,
        chatModel,
        sleep,
        prepare: () => this.prepare(),
      })) {
        if (event.type === 'text') show(filter ? filter.push(event.text) : event.text);
        else if (event.type === 'toolCall') reply.calls.push(event.call);
        else reply.length = true;
      }
      this.options.signal.throwIfAborted();
    } catch (error) {
      show(filter?.end());
      const unfinished = this.options.signal.aborted ? 'stopped' : 'broken';
      if (reply.text !== '') this.append({ role: 'assistant', text: reply.text, unfinished });
      throw error;
    }
    show(filter?.end());
    return reply;
  }

  private async prepare(): Promise<Attempt> {
    const { environment, options } = this;
    // Summarising can teach us a new limit, and then the window starts elsewhere.
    let plan = planRequest(this.conversation, environment);
    while (plan.window.start > (this.conversation.summary?.covers ?? 0)) {
      this.update({
        ...this.conversation,
        summary: await summaryFor(this.conversation, plan, environment, options),
      });
      plan = planRequest(this.conversation, environment);
    }

    const context = await contextFor(this.conversation, plan, environment, options.signal);
    plan = withSpareContext(plan, this.conversation, context);
    const { request, meter, tokens } = buildRequest(plan, this.conversation, context, environment);
    if (tokens > plan.shares.prompt)
      throw new Error(`The ${grouped(meter.window)}-token window is too small for this request.`);
    for (const index of plan.window.cut) {
      const which =
        index === lastQuestionIndex(this.conversation.messages) ? 'Your message' : 'An earlier message';
      this.tell(`${which} is too long for the window, so its middle was left out of the request.`);
    }
    if (environment.settings.metadataFirst && !plan.metadataFirst) {
      this.tell(
        'This model takes no tools, or has no room for them, so it got the files rather than only the map.',
      );
    }
    options.onEvent({ type: 'request', request, meter });
    return { request, tokens };
  }

  /** A call and its results join the transcript together, so a stop in between leaves no call unanswered. */
  private async useTools(text: string, wanted: readonly ToolCall[]): Promise<void> {
    const { environment, options } = this;
    const { historyRoom, tokenizer } = planRequest(this.conversation, environment);
    const toolCalls = wanted.slice(0, Math.max(1, Math.floor(historyRoom / ROOM_PER_TOOL_CALL)));
    if (toolCalls.length < wanted.length)
      this.tell('The model made more tool calls at once than the window holds; only the first were run.');
    const limit = { budget: Math.floor((historyRoom * TOOL_RESULTS_SHARE) / toolCalls.length), tokenizer };
    const answer: AssistantMessage = { role: 'assistant', text, toolCalls };
    const results: Message[] = [];
    for (const call of toolCalls) {
      options.onEvent({ type: 'status', text: `Running ${call.name}` });
      const result = await environment.toolbox?.call(call, limit, options.signal).catch((error: unknown) => {
        return options.signal.aborted ? 'Stopped by the user.' : `The tool failed: ${String(error)}`;
      });
      results.push({ role: 'tool', callId: call.id, name: call.name, text: result ?? 'There are no tools.' });
    }
    this.append(answer, ...results);
    options.signal.throwIfAborted();
  }

  private append(...messages: Message[]): void {
    this.update({ ...this.conversation, messages: [...this.conversation.messages, ...messages] });
  }

  private update(conversation: Conversation): void {
    this.conversation = conversation;
    this.options.onEvent({ type: 'conversation', conversation });
  }

  private tell(text: string): void {
    if (!this.told.has(text)) this.options.onEvent({ type: 'notice', text });
    this.told.add(text);
  }
}

async function contextFor(
  { messages, objective }: Conversation,
  { contextRoom: budget, tokenizer, metadataFirst }: Plan,
  environment: ChatEnvironment,
  signal: AbortSignal,
): Promise<string> {
  const [question = '', before = ''] = messages
    .filter(({ role }) => role === 'user')
    .map(({ text }) => text)
    .reverse();
  const words = question.length < SHORT_QUESTION_LENGTH ? [question, before, objective] : [question];
  const query = cutMiddle(
    [...new Set(words)].join('\n').trim(),
    LONGEST_QUERY_TOKENS,
    environment.chatModel.counter,
  );
  return environment.context({ query, budget, tokenizer, mapOnly: metadataFirst }, signal);
}
