import type { Prompt } from '../../engine/model/prompts';
import { baseName, isWithin } from '../../engine/model/uris';
import { decode } from '../documents/decode';
import { redactText } from '../documents/fileContent';
import { errorCode, errorMessage, type FileSystem } from '../platform/fileSystem';
import { PackError } from '../platform/packError';
import { promptFiles } from './promptFiles';

interface InstructionsRequest {
  readonly prompts?: readonly Prompt[];
  readonly settings: { readonly instructions?: string };
  readonly workspace: { readonly roots: readonly { readonly uri: string }[] };
}

const MAX_PROMPT_KILOBYTES = 100;
const FRONT_MATTER = /^---[ \t]*\n(?:.*\n)*?---[ \t]*(?:\n|$)/;

/** A pack's instructions: its prompts, read afresh, then `settings.instructions`, all redacted. */
export async function instructionsOf(
  { prompts = [], settings, workspace }: InstructionsRequest,
  fileSystem: FileSystem,
): Promise<string | undefined> {
  const literal = settings.instructions && (await redactText(settings.instructions));
  if (prompts.length === 0) return literal;
  const roots = workspace.roots.map(({ uri }) => uri);
  const texts: string[] = [];
  for (const prompt of prompts)
    texts.push((await redactText(await textOf(prompt, roots, fileSystem))).trim());
  return [...texts, literal].filter(Boolean).join('\n\n');
}

async function textOf(prompt: Prompt, roots: readonly string[], fileSystem: FileSystem): Promise<string> {
  if ('text' in prompt) return prompt.text;
  if ('uri' in prompt) return readPrompt(prompt.uri, roots, fileSystem);
  const file = (await promptFiles(roots, fileSystem)).find(({ name }) => name === prompt.name);
  if (file) return readPrompt(file.uri, roots, fileSystem);
  throw new PackError(
    `The prompt ${JSON.stringify(prompt.name)} no longer exists. Bring it back, or choose other prompts.`,
  );
}

/** A prompt file's text without its front matter, not yet redacted. Throws an error that names the cause. */
async function readPrompt(uri: string, roots: readonly string[], fileSystem: FileSystem): Promise<string> {
  const promptError = (cause: string): PackError =>
    new PackError(`The prompt file ${baseName(uri)} ${cause}.`);
  let bytes: Uint8Array;
  try {
    const { kind, size } = await fileSystem.stat(uri);
    if (await linksOutsideWorkspace(uri, roots, fileSystem))
      throw promptError('is a link that leads out of the workspace');
    if (kind !== 'file') throw promptError('is not a regular file');
    if (size > MAX_PROMPT_KILOBYTES * 1024) throw promptError(`is larger than ${MAX_PROMPT_KILOBYTES} KB`);
    bytes = await fileSystem.read(uri);
  } catch (error) {
    if (error instanceof PackError) throw error;
    const code = errorCode(error);
    throw promptError(
      code === 'ENOENT' ? 'no longer exists' : `cannot be read (${code ?? errorMessage(error)})`,
    );
  }
  const text = decode(bytes)?.text.replace(/\r\n?/g, '\n').replace(FRONT_MATTER, '');
  if (text === undefined) throw promptError('is not text');
  if (text.trim() === '') throw promptError('holds no instructions');
  return text;
}

/** Whether a workspace file is a link to outside. A URI that is itself outside was chosen by the user. */
async function linksOutsideWorkspace(
  uri: string,
  roots: readonly string[],
  fileSystem: FileSystem,
): Promise<boolean> {
  if (!roots.some((root) => isWithin(uri, root))) return false;
  const target = await fileSystem.resolve?.(uri);
  if (target === undefined) return false;
  for (const root of roots) {
    const realRoot = await fileSystem.resolve?.(root).catch(() => undefined);
    if (isWithin(target, realRoot ?? root)) return false;
  }
  return true;
}
