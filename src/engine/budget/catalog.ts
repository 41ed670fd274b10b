import { distance } from 'fastest-levenshtein';
import type { Model } from './model';
import { MODELS } from './modelTable';

/** Custom models come first, and replace built-in ones of the same id. */
export function allModels(custom: readonly Model[]): Model[] {
  return [...custom, ...MODELS.filter((model) => !findModel(model.id, custom))];
}

export function findModel(id: string, models: readonly Model[]): Model | undefined {
  const wanted = id.trim().toLowerCase();
  return models.find((model) => model.id.toLowerCase() === wanted);
}

export function unknownModelMessage(id: string, models: readonly Model[]): string {
  const nearest = nearestModel(id, models);
  const unknown = `Unknown model ${JSON.stringify(id)}.`;
  return nearest ? `${unknown} Did you mean ${JSON.stringify(nearest.id)}?` : unknown;
}

/** Ties go to the first model, which in the table is a vendor's newest. */
function nearestModel(id: string, models: readonly Model[]): Model | undefined {
  const typed = bare(id);
  const words = wordsOf(id);
  const byLength = models.toSorted((a, b) => bare(b.id).length - bare(a.id).length);
  return (
    // "gpt4o"
    models.find((model) => bare(model.id) === typed || bare(model.name) === typed) ??
    // "sonnet", "gemini flash"
    models.find((model) => words.every((word) => bare(model.id).includes(word))) ??
    // "openai/gpt-4o-2024-08-06"
    byLength.find((model) => typed.includes(bare(model.id))) ??
    // "gtp-4o", "sonet"
    models.toSorted((a, b) => typos(typed, a.id) - typos(typed, b.id))[0]
  );
}

/** The edit distance from what was typed to the id, or to one word of the id plus 1, whichever is less. */
function typos(typed: string, id: string): number {
  return Math.min(distance(typed, bare(id)), ...wordsOf(id).map((word) => distance(typed, word) + 1));
}

function wordsOf(id: string): string[] {
  return id.split(/[^\p{L}\p{N}.]+/u).map(bare);
}

/** Without case and punctuation, on which vendors and gateways do not agree. */
function bare(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}
