import { fileAfterDiff } from '../../engine/selection/origin';
import { originsOf } from '../../engine/selection/picks';
import type { Selection } from '../../engine/selection/selection';
import { REMOTE } from './remote/remoteFiles';

/** What to say when a selection has no related code, with the picks that could give none. */
export function describeNoRelatedCode(selection: Selection): string {
  const picks = originsOf(selection);
  const lacksItsFiles = ({ uri }: { uri: string }): boolean => {
    const files = fileAfterDiff(uri);
    return files !== undefined && !selection[files]?.origin;
  };
  return [
    'Found no related code that is not selected already.',
    ...(picks.some(({ origin }) => origin.kind === REMOTE.kind)
      ? ['Remote repositories are not searched.']
      : []),
    ...(picks.some(lacksItsFiles) ? ['A diff of past commits needs their changed files beside it.'] : []),
  ].join(' ');
}
