import * as z from 'zod/mini';
import { uriBelow } from '../../../engine/model/uris';
import { type LabelledOrigin, RANGE_LABELS } from '../../../engine/selection/origin';
import { addOrigin, type Selection } from '../../../engine/selection/selection';
import { checkFileCount } from '../../platform/limits';
import { Repository } from '../../platform/repository';
import { pathRules } from '../files/pathFilter';
import {
  type LoadRequest,
  type PickReader,
  type PickTexts,
  type Source,
  type SourceServices,
  uriSchema,
} from '../source';
import { REUSE_IN_FOLDER, skipOfChange } from './changeRules';
import { changesOf } from './changes';
import { isRange, rangeName } from './commitRange';
import { labelInFolder } from './scope';
import { readStoredFiles, type StoredFile } from './storedFiles';
import { VersionReader } from './versionReader';

type CommitFilesOrigin = z.infer<typeof originSchema>;

const rangeSchema = z.lazy(() =>
  z
    .string('commits as A..B or A^!')
    .check(
      z.refine(isRange, 'commits as A..B or A^!'),
      z.describe('The files that these commits changed, as they were then: A..B, or A^! for one commit.'),
    ),
);

const originSchema = z.lazy(() =>
  z.object({ kind: z.literal('commitFiles'), folder: uriSchema, range: rangeSchema }),
);

const entrySchema = z.lazy(() => z.object({ filesAfter: rangeSchema }));

/** The files that some commits changed, as the last of them left them. */
export const COMMIT_FILES: Source<CommitFilesOrigin, z.infer<typeof entrySchema>> = {
  kind: 'commitFiles',
  originSchema,
  row: {
    icon: 'history',
    tooltip: 'The files that the commits changed, as they were then.',
    whenEmpty: 'no files',
    isGroup: true,
  },
  usesGit: true,
  inSets: {
    key: 'filesAfter',
    entrySchema,
    toEntry: ({ range }) => ({ filesAfter: range }),
    fromEntry: ({ filesAfter }, { folder, folderName }) => commitFilesPick(folder, filesAfter, folderName),
  },
  createReader: commitFilesReader,
};

export function addCommitFiles(selection: Selection, ...pick: Parameters<typeof commitFilesPick>): Selection {
  return addOrigin(selection, commitFilesPick(...pick));
}

function commitFilesPick(
  folder: string,
  range: string,
  folderName?: string,
): LabelledOrigin<CommitFilesOrigin> {
  const label = labelInFolder(RANGE_LABELS.files + rangeName(range), folderName);
  return { label, origin: { kind: 'commitFiles', folder, range } };
}

function commitFilesReader(pick: string, services: SourceServices): PickReader<CommitFilesOrigin> {
  const { store, fileSystem, limits } = services;
  const versions = new VersionReader(store, limits);

  async function read(
    { folder, range }: CommitFilesOrigin,
    request: LoadRequest,
    only?: ReadonlySet<string>,
  ): Promise<PickTexts> {
    const { selection, workspace, skipRules, signal } = request;
    const repository = await Repository.open(folder, { ...workspace, signal });
    const changes = await changesOf(repository, { of: 'since', ref: range });
    checkFileCount(changes.length, limits);
    const roots = workspace.roots.map(({ uri }) => uri);
    const rules = await pathRules(folder, { fileSystem, roots, skipRules });
    const files: StoredFile[] = [];
    for (const change of changes) {
      if (!change.after) continue;
      const uri = uriBelow(pick, change.path);
      if (only?.has(uri)) files.push({ uri, version: change.after, isNamed: true });
      else if (!only)
        files.push({ uri, version: change.after, skip: await skipOfChange(change, selection, rules) });
    }
    if (files.length === 0) return [[pick, { reason: 'no-changes' }]];
    // A reader forgets what it is not asked for again.
    return readStoredFiles(
      files,
      repository,
      only ? new VersionReader(store, limits) : versions,
      request,
      services,
    );
  }

  return {
    read: (origin, request) => read(origin, request),
    readOthers: read,
    reuse: REUSE_IN_FOLDER,
  };
}
