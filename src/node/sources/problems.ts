import * as z from 'zod/mini';
import { problemsOf } from '../../engine/citations/problemList';
import { originUri } from '../../engine/selection/origin';
import { type Source, textInRequest } from './source';

export const PROBLEMS_PICK = { label: 'Problems', origin: { kind: 'problems' } } as const;
export const PROBLEMS_URI = originUri(PROBLEMS_PICK.label);

const originSchema = z.lazy(() => z.object({ kind: z.literal('problems') }));

const entrySchema = z.lazy(() =>
  z.object({
    problems: z
      .literal(true)
      .check(z.describe("The selected files' errors and warnings, when the set is loaded in the editor.")),
  }),
);

/** The editor's errors and warnings for the selected files. The editor sends the list as the pick's unsaved text. */
export const PROBLEMS: Source<z.infer<typeof originSchema>, z.infer<typeof entrySchema>> = {
  kind: 'problems',
  originSchema,
  row: { icon: 'warning', tooltip: "The selected files' problems, as they are now.", whenEmpty: 'none' },
  inSets: {
    key: 'problems',
    entrySchema,
    // The editor sends the list only for a pick in its own selection.
    onlyWhenLoaded: true,
    toEntry: () => ({ problems: true }),
    fromEntry: () => PROBLEMS_PICK,
  },
  createReader: (pick, { store }) => ({
    async read(_, { workspace }, earlier) {
      const list = workspace.unsaved[pick];
      return list === undefined ? [] : textInRequest(store, pick, problemsOf(list, earlier), 'problems');
    },
  }),
};
