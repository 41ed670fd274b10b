import type { LanguageModelV3StreamPart, SharedV3ProviderMetadata } from '@ai-sdk/provider';
import type { Reasoning } from '../engine/chat/backend';
import type { Message } from '../engine/chat/conversation';
import type { Dialect } from './dialect';
import { arrayAt, isRecord, stringAt, valueAt } from './json';

/** A reply's reasoning, in whichever form its server wants back. Chats store this, so add fields but change none. */
export interface ReasoningContent {
  /** `reasoning_content`, or Ollama's `thinking`. */
  text?: string;
  /** OpenRouter's `reasoning_details`. */
  details?: Record<string, unknown>[];
  /** Anthropic's signed thinking blocks, or OpenAI's encrypted reasoning items. */
  blocks?: Block[];
}

interface Block {
  text: string;
  metadata?: SharedV3ProviderMetadata;
  /** How many of the message's other parts, its text and its calls, came before. */
  readonly position: number;
}

/** For a server that does not count reasoning apart. It errs high. */
const CHARACTERS_PER_TOKEN = 3;

export function reasoningOf(
  { source }: Dialect,
  content: ReasoningContent,
  textLength: number,
  tokens = 0,
): Reasoning {
  return { source, tokens: tokens || Math.ceil(textLength / CHARACTERS_PER_TOKEN), content };
}

export function reasoningIn(message: Message): ReasoningContent {
  const content = message.role === 'assistant' ? message.reasoning?.content : undefined;
  return isRecord(content) ? content : {};
}

/** Gathers the reasoning of one of the AI SDK's streams. */
export class ReasoningCollector {
  private readonly content: ReasoningContent = {};
  private readonly blocks = new Map<string, Block>();
  private textLength = 0;

  constructor(private readonly dialect: Dialect) {}

  add(part: LanguageModelV3StreamPart, position: number): void {
    if (part.type === 'raw') return this.addChunk(part.rawValue);
    if (part.type !== 'reasoning-start' && part.type !== 'reasoning-delta' && part.type !== 'reasoning-end')
      return;
    const text = part.type === 'reasoning-delta' ? part.delta : '';
    this.textLength += text.length;
    // Gemini's signatures travel on the calls themselves.
    if (this.dialect.api !== 'anthropic' && !this.dialect.usesResponses) return;
    const block = this.blocks.get(part.id) ?? { text: '', position };
    this.blocks.set(part.id, {
      ...block,
      text: block.text + text,
      metadata: part.providerMetadata ?? block.metadata,
    });
  }

  result(tokens?: number): Reasoning | undefined {
    const content = this.blocks.size > 0 ? { blocks: [...this.blocks.values()] } : this.content;
    if (Object.keys(content).length === 0) return undefined;
    // Details count by their text, mostly a short summary, so that a signature is not dropped for a long think.
    return reasoningOf(this.dialect, content, this.textLength, this.content.details ? undefined : tokens);
  }

  /** Read raw, since the SDK drops `reasoning_details`, and merges in `reasoning`, which Groq does not take back. */
  private addChunk(chunk: unknown): void {
    const delta = valueAt(arrayAt(chunk, 'choices')?.[0], 'delta');
    const text = stringAt(delta, 'reasoning_content');
    if (text !== undefined) this.content.text = (this.content.text ?? '') + text;
    for (const detail of arrayAt(delta, 'reasoning_details') ?? []) {
      if (isRecord(detail)) appendDetail((this.content.details ??= []), detail);
    }
  }
}

/** A text comes in pieces, with its signature last, and must go back whole. */
function appendDetail(details: Record<string, unknown>[], detail: Record<string, unknown>): void {
  const field = /^reasoning\.(text|summary)$/.exec(stringAt(detail, 'type') ?? '')?.[1];
  const last = details.at(-1);
  if (
    !field ||
    !last ||
    last.type !== detail.type ||
    last.index !== detail.index ||
    stringAt(last, 'signature')
  ) {
    details.push({ ...detail });
    return;
  }
  last[field] = (stringAt(last, field) ?? '') + (stringAt(detail, field) ?? '');
  if (stringAt(detail, 'signature')) last.signature = detail.signature;
}
