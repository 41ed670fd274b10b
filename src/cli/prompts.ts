import { existsSync } from 'node:fs';
import { BUILT_IN_PROMPTS, type Prompt, promptFor } from '../engine/model/prompts';
import { promptFiles } from '../node/prompts/promptFiles';
import type { Workspace } from '../node/sources/source';
import { wrongUsage } from './failure';
import { isFolder, uriOf } from './paths';
import { FILE_SYSTEM } from './standardInput';

/** Each is a built-in id, the name of a prompt file of the workspace, or the path of a file. */
export async function promptsNamed(names: readonly string[], { roots }: Workspace): Promise<Prompt[]> {
  if (names.length === 0) return [];
  const files = await promptFiles(
    roots.map(({ uri }) => uri),
    FILE_SYSTEM,
  );
  return names.map((name) => {
    const prompt = promptFor(name);
    if (!('name' in prompt) || files.some((file) => file.name === prompt.name)) return prompt;
    if (existsSync(name) && !isFolder(uriOf(name))) return { uri: uriOf(name) };
    const known = [...Object.keys(BUILT_IN_PROMPTS), ...files.map((file) => file.name)];
    throw wrongUsage(`Unknown prompt ${JSON.stringify(name)}. Name a file, or one of: ${known.join(', ')}.`);
  });
}
