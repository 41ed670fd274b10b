import { get_encoding, type Tiktoken } from 'tiktoken';
import { buildVocabulary } from '../../scripts/build/vocabulary';
import type { Counter, Encoding } from '../../src/engine/model/tokenizer';
import { createCounter } from '../../src/engine/tokens/createCounter';

const counters: Partial<Record<Encoding, Counter>> = {};
const references: Partial<Record<Encoding, Tiktoken>> = {};

/** Our counter, over a table built in memory, so tests need no prior build. */
export function counterFor(encoding: Encoding): Counter {
  return (counters[encoding] ??= createCounter(encoding, buildVocabulary(encoding)));
}

/** The count by `tiktoken`, which shares no code with ours. Its time is quadratic in the longest word. */
export function referenceCount(text: string, encoding: Encoding = 'o200k_base'): number {
  return (references[encoding] ??= get_encoding(encoding)).encode_ordinary(text).length;
}
