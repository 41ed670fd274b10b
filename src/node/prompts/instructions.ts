import type { Prompt } from '../../engine/prompts/prompt';
import type { FileSystem } from '../fileSystem';
import { Content } from '../read/content';
import { Refusal } from '../refusal';
import type { PackRequest } from '../request';
import { promptFiles } from './promptFiles';
import { readPrompt } from './readPrompt';

/** The request's prompts, read afresh and redacted, and then its own instructions. Throws `Refusal`. */
export async function instructionsOf(
  { prompts = [], settings, workspace }: Pick<PackRequest, 'prompts' | 'settings' | 'workspace'>,
  fileSystem: FileSystem,
): Promise<string | undefined> {
  if (prompts.length === 0) return settings.instructions;
  const roots = workspace.roots.map(({ uri }) => uri);
  const texts: string[] = [];
  for (const prompt of prompts) {
    const text = await textOf(prompt, roots, fileSystem);
    const { source } = await Content.of('prompt.md', { text, notes: {} }).redacted();
    texts.push(source.text.trim());
  }
  return [...texts, settings.instructions].filter(Boolean).join('\n\n');
}

async function textOf(prompt: Prompt, roots: readonly string[], fileSystem: FileSystem): Promise<string> {
  if ('text' in prompt) return prompt.text;
  if ('uri' in prompt) return readPrompt(prompt.uri, roots, fileSystem);
  const file = (await promptFiles(roots, fileSystem)).find(({ name }) => name === prompt.name);
  if (file) return readPrompt(file.uri, roots, fileSystem);
  throw new Refusal(
    `The prompt ${JSON.stringify(prompt.name)} no longer exists. Bring it back, or choose other prompts.`,
  );
}
