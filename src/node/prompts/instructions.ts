import type { Prompt } from '../../engine/model/prompts';
import { Content } from '../documents/fileContent';
import type { PackRequest } from '../packer/packer';
import type { FileSystem } from '../platform/fileSystem';
import { Refusal } from '../platform/packError';
import { promptFiles } from './promptFiles';
import { readPrompt } from './readPrompt';

/** The request's prompts, read afresh, and then its own instructions, all redacted. Throws `Refusal`. */
export async function instructionsOf(
  { prompts = [], settings, workspace }: Pick<PackRequest, 'prompts' | 'settings' | 'workspace'>,
  fileSystem: FileSystem,
): Promise<string | undefined> {
  const own = settings.instructions && (await redacted(settings.instructions));
  if (prompts.length === 0) return own;
  const roots = workspace.roots.map(({ uri }) => uri);
  const texts: string[] = [];
  for (const prompt of prompts) texts.push((await redacted(await textOf(prompt, roots, fileSystem))).trim());
  return [...texts, own].filter(Boolean).join('\n\n');
}

async function redacted(text: string): Promise<string> {
  return (await Content.of('prompt.md', { text, notes: {} }).redacted()).source.text;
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
