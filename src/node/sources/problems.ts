import { problemsOf } from '../../engine/citations/problemList';
import { PickLoader, textInRequest } from './pickLoader';
import type { Source } from './source';

/** The editor's errors and warnings for the selected files. The editor sends the list as the pick's unsaved text. */
export const PROBLEMS: Source = {
  kind: 'problems',
  createLoader: ({ store }) =>
    new PickLoader('problems', (pick) => ({
      async read(_, { workspace }, earlier) {
        const list = workspace.unsaved[pick];
        return list === undefined ? [] : textInRequest(store, pick, problemsOf(list, earlier), 'problems');
      },
    })),
};
