import type { QuickPickItem } from 'vscode';
import {
  BUILT_IN_PROMPTS,
  type CustomPrompts,
  PROMPT_FILE_ENDING,
  promptFor,
  promptLabel,
} from '../../../engine/model/prompts';
import type { PromptFile } from '../../../node/prompts/prompts';
import { withoutIcons } from '../../services/ui/wording';

export interface PromptItem extends QuickPickItem {
  readonly id: string;
  readonly exists: boolean;
}

const LONGEST_DETAIL = 200;

/** Every prompt, with the chosen ones ticked. One that was chosen and has vanished comes first, unticked. */
export function promptItems(
  chosen: readonly string[],
  own: CustomPrompts,
  files: readonly PromptFile[],
): PromptItem[] {
  const ids = new Set([
    ...Object.keys(BUILT_IN_PROMPTS),
    ...Object.keys(own),
    ...files.map(({ name }) => name + PROMPT_FILE_ENDING),
  ]);
  const ticked = new Set(chosen.map((id) => fullId(id, own)));
  const vanished = [...ticked].filter((id) => !ids.has(id));
  return [...vanished, ...ids].map((id) => {
    const prompt = promptFor(id, own);
    const exists = ids.has(id);
    const place = 'text' in prompt ? (Object.hasOwn(own, id) ? 'your settings' : '') : '.github/prompts';
    return {
      id,
      exists,
      label: withoutIcons(promptLabel(id, own)),
      description: exists ? place : 'no longer exists',
      detail:
        'text' in prompt
          ? withoutIcons(prompt.text.slice(0, LONGEST_DETAIL).replace(/\s+/g, ' '))
          : undefined,
      picked: exists && ticked.has(id),
    };
  });
}

/** Adds `.prompt.md` to a prompt file's id, which may lack it where no other prompt has that name. */
export function fullId(id: string, own: CustomPrompts): string {
  const prompt = promptFor(id, own);
  return 'name' in prompt ? prompt.name + PROMPT_FILE_ENDING : id;
}
