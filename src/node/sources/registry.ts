import * as z from 'zod/mini';
import type { Origin } from '../../engine/selection/origin';
import { COMMIT_FILES } from './git/commitFiles';
import { GIT_DIFF } from './git/gitDiff';
import { GIT_LOG } from './git/gitLog';
import { PASTED_TEXT } from './pastedText';
import { PROBLEMS } from './problems';
import { REMOTE } from './remote/remoteFiles';
import { SAVED_SET } from './savedSet';
import type { Source } from './source';

/** Every kind of pick besides files and folders, in the order in which they are loaded. */
export const SOURCES: readonly Source[] = [
  SAVED_SET,
  REMOTE,
  COMMIT_FILES,
  PASTED_TEXT,
  PROBLEMS,
  GIT_DIFF,
  GIT_LOG,
];

export function sourceOf(origin: Pick<Origin, 'kind'> | undefined): Source | undefined {
  return SOURCES.find(({ kind }) => kind === origin?.kind);
}

/** Whether a stored value is a whole origin of some source. */
export function isOrigin(value: unknown): value is Origin {
  const source = sourceOf(value as Origin | undefined);
  return source !== undefined && z.validate(source.originSchema, value);
}
