import { type Prompt, PROMPT_FILE_ENDING, promptNameOf } from '../../engine/model/prompts';
import { baseName, childUri, isWithin } from '../../engine/model/uris';
import { decode } from '../documents/decode';
import { redactText } from '../documents/fileContent';
import { errorCode, errorMessage, type FileSystem, realUri } from '../platform/fileSystem';
import { PackError } from '../platform/packError';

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
  if ('uri' in prompt) return readPrompt(prompt.uri, roots, fileSystem);
  const wanted = 'name' in prompt ? prompt.name : prompt.unlessFile;
  const file = wanted && (await promptFiles(roots, fileSystem)).find(({ name }) => name === wanted);
  if (file) return readPrompt(file.uri, roots, fileSystem);
  if ('text' in prompt) return prompt.text;
  throw new PackError(
    `The prompt ${JSON.stringify(prompt.name)} does not exist. Add its file to .github/prompts, or choose other prompts.`,
  );
}

/** A prompt file's text without its front matter, not yet redacted. Throws an error that names the cause. */
async function readPrompt(uri: string, roots: readonly string[], fileSystem: FileSystem): Promise<string> {
  const promptError = (cause: string): PackError =>
    new PackError(`The prompt file ${baseName(uri)} ${cause}.`);
  let bytes: Uint8Array;
  try {
    const { kind, size } = await fileSystem.stat(uri);
    if (await leavesWorkspace(uri, roots, fileSystem))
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
async function leavesWorkspace(
  uri: string,
  roots: readonly string[],
  fileSystem: FileSystem,
): Promise<boolean> {
  const target = roots.some((root) => isWithin(uri, root)) ? await fileSystem.resolve?.(uri) : undefined;
  if (target === undefined) return false;
  const realRoots = await Promise.all(roots.map((root) => realUri(fileSystem, root)));
  return !realRoots.some((root) => isWithin(target, root));
}

export interface PromptFile {
  /** Without `.prompt.md`. If an earlier workspace folder has the same name, this is `folder/name`. */
  readonly name: string;
  readonly uri: string;
}

/** Lists `.github/prompts/*.prompt.md` of each workspace folder, without reading them. Never throws. */
export async function promptFiles(roots: readonly string[], fileSystem: FileSystem): Promise<PromptFile[]> {
  const uris = new Map<string, string>();
  for (const root of roots) {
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
