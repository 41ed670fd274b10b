import { grouped } from '../model/numbers';
import type { Reasoning } from './backend';
import { buildRequest } from './buildRequest';
import { conciseFilter } from './conciseFilter';
import {
  type AssistantMessage,
  type Conversation,
  lastQuestionIndex,
  type Message,
  type ToolCall,
} from './conversation';
import type { ChatEnvironment, MeteredRequest, TurnOptions } from './environment';
import { planWithFiles } from './fitFiles';
import { planRequest } from './requestPlan';
import { type CountedRequest, streamReply } from './streamReply';
import { updateSummary } from './summarise';

export interface TurnResult {
  /** Includes the user's message and any partial answer, even after an error. */
  readonly conversation: Conversation;
  /** The error that ended the turn, with a message for the user. Absent when the user stopped it. */
  readonly error?: Error;
}

const MAX_TOOL_STEPS = 12;
/** The share of the history's budget that all the tool results of one step may take. */
const TOOL_RESULTS_SHARE = 0.5;
const MIN_TOKENS_PER_TOOL_CALL = 250;

/** Answers the conversation's last message, which is the user's, with as many tool steps as that takes. */
export async function takeTurn(
  start: Conversation,
  environment: ChatEnvironment,
  options: TurnOptions,
): Promise<TurnResult> {
  const turn = new Turn(start, environment, options);
  try {
    await turn.run();
  } catch (error) {
    const cause = error instanceof Error ? error : new Error(String(error));
    if (!options.signal.aborted) return { conversation: turn.conversation, error: cause };
  }
  return { conversation: turn.conversation };
}

/** The next request, for the meter. No model is called, so the summary is not brought up to date. */
export async function previewRequest(
  conversation: Conversation,
  environment: ChatEnvironment,
  signal: AbortSignal,
): Promise<MeteredRequest> {
  return buildRequest(await planWithFiles(conversation, environment, signal), conversation, environment);
}

class Turn {
  private readonly shownNotices = new Set<string>();

  constructor(
    public conversation: Conversation,
    private readonly environment: ChatEnvironment,
    private readonly options: TurnOptions,
  ) {}

  async run(): Promise<void> {
    for (let step = 0; step < MAX_TOOL_STEPS; step++) {
      const { text, calls, truncated, reasoning } = await this.reply();
      if (calls.length === 0) {
        this.append({ role: 'assistant', text, ...(truncated && { unfinished: 'length' }) });
        if (text.trim() === '') this.notify('The model gave an empty answer.');
        return;
      }
      await this.runTools(text, calls, reasoning);
    }
    this.notify(`Stopped after ${MAX_TOOL_STEPS} rounds of tool calls. Say "go on" to continue.`);
  }

  private async reply(): Promise<{
    text: string;
    calls: ToolCall[];
    truncated: boolean;
    reasoning?: Reasoning;
  }> {
    const { chatModel, settings, sleep } = this.environment;
    const { messages } = this.conversation;
    const filter = settings.concise
      ? conciseFilter(messages[lastQuestionIndex(messages)]?.text ?? '')
      : undefined;
    const reply = {
      text: '',
      calls: [] as ToolCall[],
      truncated: false,
      reasoning: undefined as Reasoning | undefined,
    };
    const show = (text = ''): void => {
      reply.text += text;
      if (text !== '') this.options.onEvent({ type: 'text', text });
    };
    try {
      const prepare = (): Promise<CountedRequest> => this.prepare();
      for await (const event of streamReply({ ...this.options, chatModel, sleep, prepare })) {
        if (event.type === 'text') show(filter ? filter.push(event.text) : event.text);
        else if (event.type === 'toolCall') reply.calls.push(event.call);
        else if (event.type === 'reasoning') reply.reasoning = event.reasoning;
        else if (event.type === 'usage') this.options.onEvent(event);
        else reply.truncated = true;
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

  private async prepare(): Promise<CountedRequest> {
    const { environment, options } = this;
    // A summary request can reveal a lower limit, which moves the start of the window again.
    let planned = await planWithFiles(this.conversation, environment, options.signal);
    while (planned.plan.window.start > (this.conversation.summary?.covers ?? 0)) {
      this.update(await updateSummary(this.conversation, planned.plan, environment, options));
      planned = await planWithFiles(this.conversation, environment, options.signal);
    }

    const { plan, files, squeezeNotice } = planned;
    const { request, meter, tokens } = buildRequest(planned, this.conversation, environment);
    if (tokens > plan.shares.prompt)
      throw new Error(`The ${grouped(meter.window)}-token window is too small for this request.`);
    const wasCut = 'is too long for the window, so its middle was left out of the request.';
    if (plan.window.cut.other) this.notify(`An earlier message ${wasCut}`);
    if (plan.window.cut.question) this.notify(`Your message ${wasCut}`);
    if (squeezeNotice !== undefined) this.notify(squeezeNotice);
    if (environment.settings.metadataFirst && !plan.metadataFirst) {
      this.notify(
        'This model takes no tools, or has no room for them, so it got the files rather than only the map.',
      );
    }
    environment.fileMemory.remember(this.conversation, files);
    environment.onSend?.();
    options.onEvent({ type: 'request', request, meter });
    return { request, tokens };
  }

  /** Calls are appended together with their results, so that a stop leaves no call unanswered. */
  private async runTools(text: string, requested: readonly ToolCall[], reasoning?: Reasoning): Promise<void> {
    const { environment, options } = this;
    const { historyBudget, tokenizer } = planRequest(this.conversation, environment);
    const toolCalls = requested.slice(0, Math.max(1, Math.floor(historyBudget / MIN_TOKENS_PER_TOOL_CALL)));
    if (toolCalls.length < requested.length)
      this.notify('The model made more tool calls at once than the window holds; only the first were run.');
    const limit = { budget: Math.floor((historyBudget * TOOL_RESULTS_SHARE) / toolCalls.length), tokenizer };
    const answer: AssistantMessage = { role: 'assistant', text, toolCalls, ...(reasoning && { reasoning }) };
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

  private notify(text: string): void {
    if (!this.shownNotices.has(text)) this.options.onEvent({ type: 'notice', text });
    this.shownNotices.add(text);
  }
}
