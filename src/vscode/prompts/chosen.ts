import type { Prompt } from '../../engine/prompts/prompt';

export function promptsFor(ids: readonly string[]): Prompt[] {
  void ids;
  return [];
}
