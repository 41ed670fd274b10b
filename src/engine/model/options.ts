import type { Tokenizer } from './tokenizer';

export const STRATEGIES = ['progressive', 'level'] as const;
export type Strategy = (typeof STRATEGIES)[number];

export const FORMATS = ['xml', 'markdown'] as const;
export type Format = (typeof FORMATS)[number];

export interface TaxSettings {
  readonly strategy: Strategy;
  /** Items up to this size are spared while larger ones can pay instead. Zero turns the guard off. */
  readonly smallItemTokens: number;
  /** The least that an included item keeps. Zero turns the guard off. */
  readonly floorTokens: number;
}

export interface FitSettings extends TaxSettings {
  readonly budget: number;
  readonly tokenizer: Tokenizer;
  readonly format: Format;
  readonly task?: string;
  /** Fit to the task but leave it out of the text, as in a chat, whose message carries it. */
  readonly omitTask?: boolean;
  readonly instructions?: string;
  /** Put the original number before each line. */
  readonly lineNumbers?: boolean;
  /** Pack only the map, with each file's symbols, and what is pinned. */
  readonly mapOnly?: boolean;
}

export const DEFAULT_SETTINGS = {
  strategy: 'progressive',
  smallItemTokens: 1_000,
  floorTokens: 100,
  format: 'xml',
} as const satisfies Partial<FitSettings>;
