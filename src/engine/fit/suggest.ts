import type { CountedFile } from '../model/report';
import type { Tokenizer } from '../model/tokenizer';
import type { Passage } from '../rank/passage';
import type { Item } from '../text/item';
import { countedFileOf } from './fileReport';
import { rankPassages } from './rankPassages';
import type { EngineRuntime } from './runtime';

export interface Suggestion extends CountedFile {
  /** Where its best passage starts, 1-based. */
  readonly line: number;
  /** The start of that passage, on one line. */
  readonly snippet: string;
  readonly why: string;
}

const MAX_SUGGESTIONS = 20;
const RANKED_TOKENS = 40_000;
const SNIPPET_LENGTH = 160;

/** The files that matter most to a task, in the order of their best passages. */
export async function suggestFiles(
  files: readonly Item[],
  { task, tokenizer }: { readonly task: string; readonly tokenizer: Tokenizer },
  runtime: EngineRuntime,
): Promise<Suggestion[]> {
  const best = new Map<Item, Passage>();
  for (const passage of await rankPassages(files, task, runtime, { wantedTokens: RANKED_TOKENS })) {
    if (!best.has(passage.file)) best.set(passage.file, passage);
  }
  return [...best.values()].slice(0, MAX_SUGGESTIONS).map(({ file, start, end, why }) => {
    const text = file.document.slice(start, end);
    const words = text
      .slice(0, SNIPPET_LENGTH * 10)
      .replace(/\s+/g, ' ')
      .trim();
    const snippet = Array.from(words).slice(0, SNIPPET_LENGTH).join('');
    return { ...countedFileOf(file, tokenizer, runtime.counter), line: start + 1, snippet, why };
  });
}
