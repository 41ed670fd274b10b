import type { Role } from '../languages/roles';
import type { Counter } from '../model/tokenizer';
import type { TextItem } from '../text/item';
import { type FileFacts, matchingFiles } from './fileFacts';
import type { Search } from './search';
import { type Scored, type Signal, weigh } from './signals';

export type RankedFile = Scored<FileFacts>;

const ROLE_WEIGHTS: Record<Role, number> = { source: 0, other: -0.8, guide: -1.2, prose: -1.2, test: -5.2 };

/** The weights are fitted to past fixes, as docs/benchmarks.md tells, but for `cited` and `asked`. */
const SIGNALS = {
  text: { weight: 5.5, relative: true, of: (file) => Math.sqrt(file.text) },
  repeats: { weight: 2.2, relative: true, of: (file) => file.repeats },
  names: { weight: 1.1, relative: true, of: (file) => file.names },
  defines: { weight: 1.25, relative: true, of: (file) => file.defines },
  inName: { weight: 1.55, relative: true, of: (file) => file.inName },
  inFolders: { weight: 1.2, relative: true, of: (file) => file.inFolders },
  inScope: { weight: 2.3, of: (file) => file.inScope },
  mentioned: { weight: 2.9, of: (file) => Number(file.isMentioned) },
  cited: { weight: 4, of: (file) => Number(file.isCited) },
  size: { weight: 0.5, of: (file) => Math.log(file.tokens + 50) },
  role: { weight: 1, of: (file) => ROLE_WEIGHTS[file.role] * (1 - file.asked) },
  language: { weight: 4.5, of: (file) => Math.max(file.inMainLanguage, file.asked) },
  // Not for tests: whoever asks about one needs the code under it as much.
  asked: { weight: 1, of: (file) => Number(file.asked === 1 && file.role !== 'test') },
} satisfies Record<string, Signal<FileFacts>>;

/** The files that match, best first, by the logarithm of the chance that the task needs them. */
export function rankFiles(files: readonly TextItem[], search: Search, counter: Counter): RankedFile[] {
  return weigh(matchingFiles(files, search, counter), SIGNALS);
}
