import { fileAfterDiff } from '../../engine/selection/origin';
import { originsOf } from '../../engine/selection/picks';
import type { Selection } from '../../engine/selection/selection';
import { hasRemote } from './remote/remoteFiles';

/** What to say when a selection has no related code, with the picks that could give none. */
export function describeNoRelatedCode(selection: Selection): string {
  const lacksItsFiles = ({ uri }: { uri: string }): boolean => {
    const files = fileAfterDiff(uri);
    return files !== undefined && !selection[files]?.origin;
  };
  return [
    'Found no related code that is not selected already.',
    ...(hasRemote(selection) ? ['Remote repositories are not searched.'] : []),
    ...(originsOf(selection).some(lacksItsFiles)
      ? ['A diff of past commits needs their changed files beside it.']
      : []),
  ].join(' ');
}
