import { GIT_DIFF } from './git/gitDiff';
import { GIT_LOG } from './git/gitLog';
import { PASTED_TEXT } from './pastedText';
import { PROBLEMS } from './problems';
import { SAVED_SET } from './sets/savedSet';
import type { Source } from './source';

/** Every kind of pick besides files and folders, in the order in which they are loaded. */
export const SOURCES: readonly Source[] = [SAVED_SET, PASTED_TEXT, PROBLEMS, GIT_DIFF, GIT_LOG];
