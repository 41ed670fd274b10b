import { PROMPT_FILE_ENDING, promptNameOf } from '../../engine/model/prompts';
import { baseName, childUri } from '../../engine/model/uris';
import type { FileSystem } from '../platform/fileSystem';

export interface PromptFile {
  /** Without `.prompt.md`. If an earlier workspace folder has the same name, this is `folder/name`. */
  readonly name: string;
  readonly uri: string;
}

/** Lists `.github/prompts/*.prompt.md` of each workspace folder, without reading them. Never throws. */
export async function promptFiles(
  rootUris: readonly string[],
  fileSystem: FileSystem,
): Promise<PromptFile[]> {
  const uris = new Map<string, string>();
  for (const root of rootUris) {
    const folder = childUri(childUri(root, '.github'), 'prompts');
    const entries = await fileSystem.list(folder).catch(() => []);
    const fileNames = entries
      .filter(({ name, kind }) => kind !== 'folder' && name.endsWith(PROMPT_FILE_ENDING))
      .map(({ name }) => name);
    for (const fileName of fileNames.sort()) {
      const name = promptNameOf(fileName);
      if (name !== '')
        uris.set(uris.has(name) ? `${baseName(root)}/${name}` : name, childUri(folder, fileName));
    }
  }
  return Array.from(uris, ([name, uri]) => ({ name, uri }));
}
