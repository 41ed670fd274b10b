import type { Source } from '../source';
import { withSetMembers } from './openSets';

/** A saved set stands for whatever its file says at the time. */
export const SAVED_SET: Source = {
  kind: 'set',
  expand: (input, { fileSystem }) => withSetMembers(input, fileSystem),
};
