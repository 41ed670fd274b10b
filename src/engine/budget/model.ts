import type { Tokenizer } from '../model/tokenizer';

export interface Model {
  readonly id: string;
  readonly name: string;
  readonly vendor: string;
  /** Prompt and reply together. */
  readonly window: number;
  /** The longest prompt; at most the window. */
  readonly inputLimit: number;
  /** The longest reply; at most the window. */
  readonly outputLimit: number;
  readonly family: TokenizerFamily;
  /** The vendor charges more for each token of a prompt that is longer than this. */
  readonly priceStep?: number;
  /** The day on which the vendor stops serving it, as 2027-01-14. */
  readonly retires?: string;
}

export type TokenizerFamily = keyof typeof TOKENIZERS;

/** An estimate's factor errs high. docs/models.md has the measurements behind each. */
const TOKENIZERS = {
  o200k: { encoding: 'o200k_base', factor: 1, exact: true },
  cl100k: { encoding: 'cl100k_base', factor: 1, exact: true },
  openai: estimate(1.1),
  claude: estimate(1.85),
  'claude-legacy': estimate(1.35),
  gemini: estimate(1.35),
  llama: estimate(1.03),
  qwen: estimate(1.15),
  deepseek: estimate(1.2),
  mistral: estimate(1.35),
  unknown: estimate(1.35),
} satisfies Record<string, Tokenizer>;

export const TOKENIZER_FAMILIES = Object.keys(TOKENIZERS) as TokenizerFamily[];

export function tokenizerOf(model: Model): Tokenizer {
  return TOKENIZERS[model.family];
}

/** "retired" or "retires 2027-01-14". Undefined if the vendor has named no day. */
export function retirementOf({ retires }: Model, today: Date): string | undefined {
  if (retires === undefined) return undefined;
  return new Date(retires) <= today ? 'retired' : `retires ${retires}`;
}

function estimate(factor: number): Tokenizer {
  return { encoding: 'o200k_base', factor, exact: false };
}
