import type { PackRequest } from '../../../../src/node/packer/packer';
import { uriOfPath } from '../../../../src/node/platform/disk';
import { addDiff } from '../../../../src/node/sources/git/gitDiff';
import type { GitScope } from '../../../../src/node/sources/git/scope';
import { type Files, repositoryWith, runGit, writeFiles } from '../../../support/folders';
import { localPacker, requestFor, type RequestOptions } from '../../../support/product';

export const WORKING = { of: 'working' } as const;
export const STAGED = { of: 'staged' } as const;
export const SINCE_MAIN = { of: 'since', ref: 'main' } as const;

export function commit(root: string, files: Files = {}, message = 'Work') {
  writeFiles(root, files);
  runGit(root, 'add', '--all', '--force');
  runGit(root, 'commit', '--quiet', '--allow-empty', '-m', message);
}

/** A repository with one commit, on `main`. */
export function onMain(files: Files = {}) {
  const root = repositoryWith();
  runGit(root, 'symbolic-ref', 'HEAD', 'refs/heads/main');
  commit(root, files, 'Start');
  return root;
}

export function diffRequest(root: string, scope: GitScope = WORKING, options?: RequestOptions): PackRequest {
  const request = requestFor(root, { picks: [], ...options });
  return { ...request, selection: addDiff(request.selection, uriOfPath(root), scope) };
}

/** By path below the pick: each text, or why it is skipped. */
export async function textsOf(request: PackRequest) {
  const packer = localPacker();
  const { skipped } = (await packer.pack(request)).report;
  const rows = [
    ...(await packer.read(request)).map(({ path, text }) => [path, text]),
    ...skipped.map(({ path, reason }) => [path, reason]),
  ];
  return Object.fromEntries(rows.map(([path, text]) => [path.replace(/^\([^/]*\)\//, ''), text]));
}
