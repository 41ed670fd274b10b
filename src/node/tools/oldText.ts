import type { Source } from '../../engine/input/item';
import { DEFAULT_SKIP_RULES } from '../../engine/input/skipRules';
import { baseName, relativePath } from '../../engine/selection/uris';
import { Mistake } from '../../engine/tools/mistake';
import { isLeftOut } from '../../engine/tools/reach';
import { ignoreFileRules, repositoryTop } from '../discover/gitRules';
import type { IgnoreRules } from '../discover/ignoreRules';
import { ownRules } from '../discover/ownRules';
import { pathOfUri } from '../disk';
import { git } from '../git/run';
import { LIMITS } from '../limits';
import { Content } from '../read/content';
import { decode } from '../read/decode';
import type { Change } from './changes';
import type { Scope } from './scope';

export const NO_TEXT: Source = { text: '' };

/** A file as `commit` has it, decoded and redacted like one on the disk. */
export async function oldText({ uri, root }: Change, commit: string, signal?: AbortSignal): Promise<Source> {
  const run = (...args: string[]): Promise<string> => git(pathOfUri(root), args, signal);
  const entry = await run('--literal-pathspecs', 'ls-tree', '--long', commit, '--', relativePath(uri, root));
  if (entry === '') return NO_TEXT;
  const [, blob, bytes] = /^100\d+ blob (\w+) +(\d+)/.exec(entry) ?? [];
  const text = blob && Number(bytes) <= LIMITS.fileBytes ? await run('cat-file', 'blob', blob) : undefined;
  // Output that was not UTF-8 has changed its length, and the scan for secrets could not be trusted on it.
  const decoded =
    text !== undefined && Buffer.byteLength(text) === Number(bytes) ? decode(Buffer.from(text)) : undefined;
  if (!decoded)
    throw new Mistake('There is no diff: the old version is a link, too large, or not UTF-8 text. Use read.');
  return (await Content.of(baseName(uri), decoded).redacted()).source;
}

/** The walk cannot meet a deleted file, so the rules are put to its path. */
export async function wouldBeKeptOut({ uri, root }: Change, scope: Scope): Promise<boolean> {
  const { fileSystem, reach, request } = scope;
  if (isLeftOut(reach, uri)) return true;
  const { exclude } = request.skipRules ?? DEFAULT_SKIP_RULES;
  const top = (await repositoryTop(root, fileSystem)) ?? root;
  const roots = request.workspace.roots.map((folder) => folder.uri);
  const own = await ownRules(root, exclude, { fileSystem, roots, mayRunGit: false });
  return (
    (await keepsOut(own, relativePath(uri, root))) ||
    keepsOut(await ignoreFileRules(top, fileSystem), relativePath(uri, top))
  );
}

async function keepsOut(rules: IgnoreRules, path: string): Promise<boolean> {
  const [name = '', ...below] = path.split('/');
  if (rules.verdict(name, below.length > 0)) return true;
  return below.length > 0 && keepsOut(await rules.enter(name), below.join('/'));
}
