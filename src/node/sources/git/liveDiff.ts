import { DEFAULT_SKIP_RULES } from '../../../engine/model/skipRules';
import { childUri } from '../../../engine/model/uris';
import { isLeftOut } from '../../../engine/selection/accessScope';
import type { GitScope } from '../../../engine/selection/origin';
import { choiceFor } from '../../../engine/selection/selection';
import { Content, type Redacted } from '../../documents/fileContent';
import type { Skip } from '../../documents/skip';
import type { FileSystem } from '../../platform/fileSystem';
import { checkFileCount, type Limits } from '../../platform/limits';
import type { Repository } from '../../platform/repository';
import type { Pace } from '../../platform/yieldToEventLoop';
import { pathRules, type PathRules } from '../files/pathRules';
import type { Input } from '../source';
import { type Change, changesOf } from './changes';
import { fileDiff, type Sides } from './fileDiff';
import { Versions } from './versions';

export interface DiffRequest {
  readonly repository: Repository;
  readonly scope: GitScope;
  readonly input: Input;
  readonly pace: Pace;
}

interface Made extends Sides {
  /** What else the text depended on. */
  readonly conditions: string;
  readonly text: Redacted | Skip;
}

/** The diff of one pick, file by file. A file's part is made anew only when one of its sides has changed. */
export class LiveDiff {
  private readonly versions: Versions;
  private made = new Map<string, Made>();

  constructor(
    private readonly pick: string,
    private readonly fileSystem: FileSystem,
    private readonly limits: Limits,
  ) {
    this.versions = new Versions(fileSystem, limits);
  }

  /** By URI below the pick. */
  async parts({ repository, scope, input, pace }: DiffRequest): Promise<Map<string, Redacted | Skip>> {
    const { selection, workspace, skipRules } = input;
    const changes = await changesOf(repository, scope, Object.keys(workspace.unsaved));
    checkFileCount(changes.length, this.limits);
    const roots = workspace.roots.map(({ uri }) => uri);
    const rules = await pathRules(repository.folder, { fileSystem: this.fileSystem, roots, skipRules });

    const parts = new Map<string, Redacted | Skip>();
    const open = new Map<string, Change>();
    for (const change of changes) {
      await pace();
      const uri = `${change.path}.diff`.split('/').reduce(childUri, this.pick);
      const skip = selection[uri]?.picked ? undefined : await keptOut(change, input, rules);
      if (skip) parts.set(uri, skip);
      else open.set(uri, change);
    }

    const wanted = [...open.values()].flatMap(({ before, after }) => [
      ...(before ? [{ version: before, working: false }] : []),
      ...(after ? [{ version: after, working: scope.of !== 'staged' }] : []),
    ]);
    const texts = await this.versions.read(wanted, { repository, workspace, pace });
    const made = new Map<string, Made>();
    for (const [uri, change] of open) {
      await pace();
      const [before, after] = [change.before, change.after].map((side) => side && texts.get(side));
      if (after && !(after instanceof Content)) parts.set(uri, after);
      else if (before && !(before instanceof Content)) parts.set(uri, before);
      else made.set(uri, await this.make(uri, change, { before, after }, input));
    }
    this.made = made;
    for (const [uri, { text }] of made) parts.set(uri, text);
    return parts;
  }

  private async make(uri: string, change: Change, sides: Sides, input: Input): Promise<Made> {
    const { selection, skipRules = DEFAULT_SKIP_RULES } = input;
    const reason = (sides.after ?? sides.before)?.machineMade;
    const isPicked = selection[uri]?.picked ?? selection[change.uri]?.picked;
    if (reason && !isPicked && (skipRules.detectGenerated || reason === 'earlier-pack')) {
      return { conditions: '', text: { reason } };
    }
    const allowed = choiceFor(selection, uri, 'allowedSecrets');
    const conditions = JSON.stringify([allowed, change.before, change.after?.mode]);
    const known = this.made.get(uri);
    if (known?.conditions === conditions && known.before === sides.before && known.after === sides.after) {
      return known;
    }
    const failed: Skip = { reason: 'unreadable', detail: 'the scan for secrets failed' };
    return { ...sides, conditions, text: await fileDiff(change, sides, allowed).catch(() => failed) };
  }
}

/** What keeps a file out keeps its diff out, under its old name too. A file picked by name is in. */
async function keptOut(
  { before, after }: Change,
  { selection }: Input,
  rules: PathRules,
): Promise<Skip | undefined> {
  for (const uri of new Set([after, before].flatMap((side) => side?.uri ?? []))) {
    if (isLeftOut(selection, uri)) return { reason: 'excluded', detail: 'its file is unticked or removed' };
    const skip = selection[uri]?.picked ? undefined : await rules(uri, { deleted: !after });
    if (skip) return skip;
  }
  return undefined;
}
