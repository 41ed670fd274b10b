import * as z from 'zod/mini';
import { baseName, childUri, nearest, uriBelow } from '../../../engine/model/uris';
import {
  fileAfterDiff,
  isOriginPick,
  type LabelledOrigin,
  RANGE_LABELS,
} from '../../../engine/selection/origin';
import { addOrigin, choiceFor, type Selection } from '../../../engine/selection/selection';
import { Document } from '../../../engine/text/document';
import { createDocument, FileContent, type Redacted, SCAN_FAILED } from '../../documents/fileContent';
import type { Skip } from '../../platform/fileSystem';
import { checkFileCount } from '../../platform/limits';
import { Repository } from '../../platform/repository';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import { pathRules, type PathRules } from '../files/pathFilter';
import {
  type Input,
  type LoadRequest,
  type PickReader,
  type PickTexts,
  type Source,
  type SourceServices,
  uriSchema,
} from '../source';
import { LEFT_OUT, REUSE_IN_FOLDER, skipOfChange } from './changeRules';
import { type Change, changesOf } from './changes';
import { rangeName } from './commitRange';
import { fileDiff, type Sides } from './fileDiff';
import { listNotShown, NOT_SHOWN } from './notShown';
import {
  describeScope,
  type GitScope,
  labelInFolder,
  rangeOf,
  scopeOfFlags,
  scopeSchema,
  sinceSchema,
} from './scope';
import { VersionReader } from './versionReader';

type DiffOrigin = z.infer<typeof originSchema>;

const originSchema = z.lazy(() =>
  z.object({ kind: z.literal('diff'), folder: uriSchema, scope: scopeSchema }),
);

const entrySchema = z.lazy(() =>
  z
    .object({
      diff: z.enum(['working', 'staged', 'branch']).check(
        z.meta({
          description: 'A diff, as it is at the time.',
          enumDescriptions: [
            'All that is not committed.',
            'What is staged.',
            'All changes since the branch left the ref in "since".',
          ],
        }),
      ),
      since: z.optional(sinceSchema),
    })
    .check(
      z.refine(({ diff, since }) => diff !== 'branch' || since !== undefined, '"since" is missing'),
      z.meta({
        if: { required: ['diff'], properties: { diff: { const: 'branch' } } },
        then: { required: ['since'] },
      }),
    ),
);

/** The diff of a folder, as one document for each changed file. */
export const GIT_DIFF: Source<DiffOrigin, z.infer<typeof entrySchema>> = {
  kind: 'diff',
  originSchema,
  row: {
    icon: 'diff',
    tooltip: 'A diff, file by file, as it is now.',
    whenEmpty: 'no changes',
    isGroup: true,
  },
  usesGit: true,
  inSets: {
    key: 'diff',
    entrySchema,
    toEntry: ({ scope }) =>
      scope.of === 'since' ? { diff: 'branch', since: scope.ref } : { diff: scope.of },
    fromEntry: ({ diff, since = 'HEAD' }, { folder, folderName }) =>
      diffPick(folder, diff === 'branch' ? { of: 'since', ref: since } : { of: diff }, folderName),
  },
  flag: {
    usage: '--diff',
    help: 'The diff of the changed files.',
    add: (selection, _, context) => addDiff(selection, context.folder, scopeOfFlags(context)),
  },
  createReader: (pick, services) => new DiffReader(pick, services),
};

export function addDiff(selection: Selection, ...pick: Parameters<typeof diffPick>): Selection {
  return addOrigin(selection, diffPick(...pick));
}

function diffPick(folder: string, scope: GitScope, folderName?: string): LabelledOrigin<DiffOrigin> {
  return { label: labelInFolder(labelOf(scope), folderName), origin: { kind: 'diff', folder, scope } };
}

function labelOf(scope: GitScope): string {
  const range = rangeOf(scope);
  if (range !== undefined) return RANGE_LABELS.diff + rangeName(range);
  return scope.of === 'since' ? `diff since ${scope.ref}` : `${describeScope(scope)} diff`;
}

interface FileDiff extends Sides {
  /** What else the text depends on. */
  readonly conditions: string;
  readonly text: Document | Skip;
}

/** A file's diff is made anew only when one of its sides has changed. */
class DiffReader implements PickReader<DiffOrigin> {
  private readonly versions: VersionReader;
  private diffs = new Map<string, FileDiff>();
  private notShown?: FileContent;

  readonly reuse = REUSE_IN_FOLDER;

  constructor(
    private readonly pick: string,
    private readonly services: SourceServices,
  ) {
    this.versions = new VersionReader(services.store, services.limits);
  }

  async read({ folder, scope }: DiffOrigin, input: LoadRequest): Promise<PickTexts> {
    const { selection, workspace, skipRules, signal } = input;
    const { fileSystem, limits } = this.services;
    const repository = await Repository.open(folder, { ...workspace, signal });
    const checkpoint = createCheckpoint(signal);
    const changes = await changesOf(repository, scope, Object.keys(workspace.unsaved));
    checkFileCount(changes.length, limits);
    const roots = workspace.roots.map(({ uri }) => uri);
    const rules = await pathRules(repository.folder, { fileSystem, roots, skipRules });

    const parts = new Map<string, Document | Skip>();
    const open = new Map<string, Change>();
    for (const change of changes) {
      await checkpoint();
      const uri = this.uriOf(change);
      const skip = selection[uri]?.picked ? undefined : await skipOf(uri, change, selection, rules);
      if (skip) parts.set(uri, skip);
      else open.set(uri, change);
    }

    const wanted = [...open.values()].flatMap(({ before, after }) => [
      ...(before ? [{ version: before, working: false }] : []),
      ...(after ? [{ version: after, working: scope.of !== 'staged' && !rangeOf(scope) }] : []),
    ]);
    const texts = await this.versions.read(wanted, repository, workspace, checkpoint);
    const diffs = new Map<string, FileDiff>();
    for (const [uri, change] of open) {
      await checkpoint();
      const [before, after] = [change.before, change.after].map((side) => side && texts.get(side));
      if (after && !(after instanceof FileContent)) parts.set(uri, after);
      else if (before && !(before instanceof FileContent)) parts.set(uri, before);
      else diffs.set(uri, await this.diffOf(uri, change, { before, after }, input));
    }
    this.diffs = diffs;
    for (const [uri, { text }] of diffs) parts.set(uri, text);
    if (parts.size === 0) parts.set(this.pick, { reason: 'no-changes' });
    return [...parts, ...this.listOfSkipped(changes, parts, selection)];
  }

  private uriOf({ path }: Change): string {
    return uriBelow(this.pick, `${path}.diff`);
  }

  private listOfSkipped(
    changes: readonly Change[],
    parts: ReadonlyMap<string, Document | Skip>,
    selection: Selection,
  ): PickTexts {
    const skipped = changes.flatMap((change) => {
      const uri = this.uriOf(change);
      const part = parts.get(uri);
      // The list has a checkbox of its own, so the state of the whole diff does not count.
      const state = nearest(uri, (at) => (at === this.pick ? undefined : selection[at]?.state));
      const isTakenOut = state === 'unticked' || state === 'removed';
      return part && 'reason' in part && !isTakenOut ? [[change, part] as const] : [];
    });
    const list = listNotShown(skipped);
    if (list === '') return [];
    this.notShown = FileContent.of('', list, this.notShown);
    return [[childUri(this.pick, NOT_SHOWN), { content: this.notShown, kind: 'diff' }]];
  }

  private async diffOf(uri: string, change: Change, sides: Sides, input: Input): Promise<FileDiff> {
    const { selection, skipRules } = input;
    const isPicked = [uri, change.uri, fileAfterDiff(uri) ?? uri].some((at) => selection[at]?.picked);
    // Against a pointer, the whole file would seem new, so picking the file does not overrule that.
    const pointer = [sides.before, sides.after]
      .map((side) => side?.skipReason())
      .find((found) => found?.reason === 'lfs-pointer' && !selection[uri]?.picked);
    const skip = pointer ?? (isPicked ? undefined : (sides.after ?? sides.before)?.skipReason(skipRules));
    if (skip) return { conditions: '', text: skip };
    const allowed = choiceFor(selection, uri, 'allowedSecrets');
    const conditions = JSON.stringify([allowed, change.before, change.after?.mode]);
    const known = this.diffs.get(uri);
    if (known?.conditions === conditions && known.before === sides.before && known.after === sides.after) {
      return known;
    }
    const toDocument = (diff: Redacted): Document =>
      createDocument({ uri, name: baseName(uri), kind: 'diff', ...diff });
    const text = await fileDiff(change, sides, allowed).then(toDocument, () => SCAN_FAILED);
    return { ...sides, conditions, text };
  }
}

/** What the user chose for a file as it was after some commits holds for its diff too, unless it is for all such files. */
async function skipOf(
  diff: string,
  change: Change,
  selection: Selection,
  rules: PathRules,
): Promise<Skip | undefined> {
  const file = fileAfterDiff(diff);
  const state = file && nearest(file, (at) => (isOriginPick(at) ? undefined : selection[at]?.state));
  if (state === 'unticked' || state === 'removed') return LEFT_OUT;
  return file && selection[file]?.picked ? undefined : skipOfChange(change, selection, rules);
}
