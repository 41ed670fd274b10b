import { type Prompt, promptFor } from '../../../engine/model/prompts';
import { readSettings } from '../settings/configuration';

export function promptsFor(ids: readonly string[]): Prompt[] {
  return ids.map((id) => promptFor(id, readSettings().prompts));
}
