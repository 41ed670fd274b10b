import * as z from 'zod/mini';
import { isWithin, uriBelow } from '../../../engine/model/uris';
import { originUri } from '../../../engine/selection/origin';
import { originsOf, pickedUris } from '../../../engine/selection/picks';
import { addOrigin, type Selection } from '../../../engine/selection/selection';
import { quoted } from '../../../engine/tools/toolInputError';
import type { FileSystem } from '../../platform/fileSystem';
import { checkFileCount } from '../../platform/limits';
import { PackError } from '../../platform/packError';
import type { Repository } from '../../platform/repository';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import { globTest } from '../files/findFiles';
import { pathRules } from '../files/pathFilter';
import { readStoredFiles, type StoredFile } from '../git/storedFiles';
import { VersionReader } from '../git/versionReader';
import {
  isOriginOf,
  type LoadRequest,
  type PickReader,
  type PickTexts,
  type Source,
  type SourceServices,
} from '../source';
import { type CloneOptions, cloneRemote, COMMIT_ID, openClone } from './clones';
import { type RemoteAddress, repositoryName } from './remoteAddress';

type RemoteOrigin = z.infer<typeof originSchema>;

const originSchema = z.lazy(() =>
  z.object({
    kind: z.literal('remote'),
    /** Without credentials. It only tells repositories of one name apart. */
    url: z.string(),
    commit: z.string().check(z.regex(COMMIT_ID)),
    /** Only this folder or file, unless it is ''. */
    path: z.string(),
    globs: z.optional(z.array(z.string())),
    encoding: z.optional(z.string()),
  }),
);

/** The files of one commit of another repository, from the cache. A set cannot hold it: loading one must not fetch. */
export const REMOTE: Source<RemoteOrigin> = {
  kind: 'remote',
  originSchema,
  row: {
    icon: 'repo',
    tooltip: 'A remote repository, as it was when you added it.',
    whenEmpty: 'no files',
    isGroup: true,
  },
  inSets: { notSavedAs: 'remote repositories' },
  createReader: remoteReader,
};

export function hasRemote(selection: Selection): boolean {
  return originsOf(selection).some(({ origin }) => isOriginOf(REMOTE, origin));
}

export interface FetchedRemote {
  /** Such as "https://github.com/expressjs/express at 1a2b3c4". */
  readonly description: string;
  /** Before the skip rules. */
  readonly fileCount: number;
  readonly addTo: (selection: Selection) => Selection;
}

/** The only way to the network: call it for what the user typed, and for nothing else. Throws `PackError`. */
export async function fetchRemote(
  address: RemoteAddress,
  options: CloneOptions & Pick<RemoteOrigin, 'globs' | 'encoding'>,
): Promise<FetchedRemote> {
  const { commit, ref, path } = await cloneRemote(address, options);
  const { globs, encoding } = options;
  const origin: RemoteOrigin = {
    ...{ kind: 'remote', url: address.shown, commit, path },
    ...(globs && { globs }),
    ...(encoding && { encoding }),
  };
  const description = `${address.shown} at ${commit.slice(0, 7)}`;
  const { length: fileCount } = await filesIn(await openClone(commit, options), origin);
  if (fileCount === 0 && !globs)
    throw new PackError(`${description} has no ${path === '' ? 'files' : `folder or file ${quoted(path)}`}.`);
  const name = repositoryName(address.shown) + (ref === undefined ? '' : `@${ref}`);
  return { description, fileCount, addTo: (selection) => addRemote(selection, name, origin) };
}

/** The same address again brings its pick up to date. Another of the same name is numbered. */
function addRemote(selection: Selection, name: string, origin: RemoteOrigin): Selection {
  for (let number = 1; ; number++) {
    const label = number === 1 ? name : `${name} ${number}`;
    const taken = selection[originUri(label)]?.origin;
    if (!taken || (isOriginOf(REMOTE, taken) && taken.url === origin.url && taken.path === origin.path))
      return addOrigin(selection, { label, origin });
  }
}

/** The repository's own ignore files have no say in what the user sees of it. */
const NO_FILES: FileSystem = { stat: notFound, list: notFound, read: notFound };

function notFound(): Promise<never> {
  return Promise.reject(Object.assign(new Error('No such file.'), { code: 'ENOENT' }));
}

function remoteReader(pick: string, services: SourceServices): PickReader<RemoteOrigin> {
  const { store, limits } = services;
  const versions = new VersionReader(store, limits);

  async function read(
    origin: RemoteOrigin,
    request: LoadRequest,
    only?: ReadonlySet<string>,
  ): Promise<PickTexts> {
    const { workspace, skipRules, signal } = request;
    const repository = await openClone(origin.commit, { ...workspace, signal });
    const listed = (await filesIn(repository, origin)).filter(
      ({ path }) => only?.has(uriBelow(pick, path)) ?? true,
    );
    checkFileCount(listed.length, limits);
    const rules = await pathRules(pick, { fileSystem: NO_FILES, skipRules });
    const checkpoint = createCheckpoint(signal);
    const files: StoredFile[] = [];
    for (const file of listed) {
      await checkpoint();
      const uri = uriBelow(pick, file.path);
      files.push({
        uri,
        version: { ...file, uri },
        skip: only || file.path === origin.path ? undefined : await rules(uri),
        isNamed: only !== undefined || file.path === origin.path || origin.globs !== undefined,
      });
    }
    const encodings = origin.encoding === undefined ? {} : { [pick]: origin.encoding };
    // A reader forgets what it is not asked for again.
    const reader = only ? new VersionReader(store, limits) : versions;
    return readStoredFiles(
      files,
      repository,
      reader,
      { ...request, workspace: { ...workspace, encodings } },
      services,
    );
  }

  return {
    read: (origin, request) => read(origin, request),
    readOthers: (origin, request, uris) => read({ ...origin, path: '', globs: undefined }, request, uris),
    reuse: {
      dependsOn: (_, { selection, workspace, skipRules }) => [
        workspace.trusted,
        skipRules,
        pickedUris(selection).filter((uri) => isWithin(uri, pick)),
      ],
      isOutdatedBy: () => false,
    },
  };
}

async function filesIn(
  repository: Repository,
  { commit, path: wanted, globs = [] }: RemoteOrigin,
): Promise<{ mode: string; id: string; path: string }[]> {
  const listing = await repository.run(['ls-tree', '-r', '-z', commit]);
  const files = Array.from(
    listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g),
    ([, mode = '', id = '', path = '']) => ({ mode, id, path }),
  );
  const matches = globTest(globs, files);
  return files.filter(({ path }) => (wanted === '' || `${path}/`.startsWith(`${wanted}/`)) && matches(path));
}
