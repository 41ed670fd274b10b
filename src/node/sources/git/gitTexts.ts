import { IGNORE_FILE } from '../../../engine/model/skipRules';
import { baseName, isWithin } from '../../../engine/model/uris';
import { isOriginUri, type Origin } from '../../../engine/selection/origin';
import { originsOf } from '../../../engine/selection/picks';
import { choiceFor } from '../../../engine/selection/selection';
import { Content, type Redacted } from '../../documents/fileContent';
import type { Skip } from '../../documents/skip';
import type { FileChange, FileSystem } from '../../platform/fileSystem';
import type { Limits } from '../../platform/limits';
import { Refusal } from '../../platform/packError';
import { Repository } from '../../platform/repository';
import { paceFor } from '../../platform/yieldToEventLoop';
import type { Input } from '../source';
import { LiveDiff } from './liveDiff';
import { logOf } from './log';

/** A log, at its pick's URI; or one file's part of a diff, below it. */
export interface GitText {
  readonly uri: string;
  readonly kind: 'diff' | 'history';
  readonly text: Redacted | Skip;
}

type GitOrigin = Extract<Origin, { kind: 'diff' | 'log' }>;

/** What is remembered of one pick. */
interface Known {
  origin: GitOrigin;
  /** Rises with each change that may alter the texts. */
  revision: number;
  last?: { readonly conditions: string; readonly revision: number; readonly texts: readonly GitText[] };
  diff?: LiveDiff;
  log?: Content;
}

/** The diffs and logs that a selection picks. Git is asked again only after a change, or for `fresh` ones. */
export class GitTexts {
  private readonly byPick = new Map<string, Known>();

  constructor(
    private readonly fileSystem: FileSystem,
    private readonly limits: Limits,
  ) {}

  /** Throws `Refusal`. */
  async of(input: Input, fresh: boolean, signal?: AbortSignal): Promise<GitText[]> {
    const { selection } = input;
    if (!fresh) for (const pick of this.byPick.keys()) if (!selection[pick]) this.byPick.delete(pick);
    const all: (readonly GitText[])[] = [];
    for (const { uri: pick, origin } of originsOf(selection)) {
      if (origin.kind !== 'diff' && origin.kind !== 'log') continue;
      const known = this.byPick.get(pick) ?? { origin, revision: 0 };
      this.byPick.set(pick, Object.assign(known, { origin }));
      const { last, revision } = known;
      const conditions = conditionsOf(origin, input);
      const isCurrent = !fresh && last?.conditions === conditions && last.revision === revision;
      const texts = isCurrent ? last.texts : await this.ask(pick, known, input, signal).catch(naming(pick));
      known.last = { conditions, revision, texts };
      all.push(texts);
    }
    return all.flat();
  }

  /** A change at `.git` in a pick's folder stands for a commit, staging or a moved ref. */
  notify(changes: readonly FileChange[]): void {
    for (const [pick, known] of this.byPick) {
      const { kind, folder } = known.origin;
      const place = kind === 'log' ? `${folder}/.git` : folder;
      const matters = ({ uri }: FileChange): boolean =>
        uri === pick || isWithin(uri, place) || isWithin(place, uri) || IGNORE_FILE.test(uri);
      if (changes.some(matters)) known.revision++;
    }
  }

  private async ask(pick: string, known: Known, input: Input, signal?: AbortSignal): Promise<GitText[]> {
    const { origin } = known;
    const repository = await Repository.open(origin.folder, { trusted: input.workspace.trusted, signal });
    if (origin.kind === 'diff') {
      known.diff ??= new LiveDiff(pick, this.fileSystem, this.limits);
      const parts = await known.diff.parts({ repository, scope: origin.scope, input, pace: paceFor(signal) });
      if (parts.size === 0) parts.set(pick, { reason: 'no-changes' });
      return Array.from(parts, ([uri, text]) => ({ uri, kind: 'diff', text }));
    }
    const log = await logOf(repository, origin);
    if (log === '') return [{ uri: pick, kind: 'history', text: { reason: 'no-changes' } }];
    known.log = Content.of('', { text: log, notes: {} }, known.log);
    const text = await known.log
      .redacted(choiceFor(input.selection, pick, 'allowedSecrets'))
      .catch((): Skip => ({ reason: 'unreadable', detail: 'the scan for secrets failed' }));
    return [{ uri: pick, kind: 'history', text }];
  }
}

/** What the texts depend on besides the repository. */
function conditionsOf(origin: GitOrigin, { selection, workspace, skipRules }: Input): string {
  const { trusted, roots, encodings, unsaved } = workspace;
  const rules = Object.entries(selection).filter(([uri]) => origin.kind === 'diff' || isOriginUri(uri));
  const typed = Object.entries(unsaved).filter(
    ([uri]) => origin.kind === 'diff' && isWithin(uri, origin.folder),
  );
  return JSON.stringify([trusted, roots, encodings, skipRules, rules, typed]);
}

/** The user must know which pick to remove. */
function naming(pick: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof Refusal) || error.kind !== 'bad-source') throw error;
    throw new Refusal(`(${baseName(pick)}): ${error.message}`);
  };
}
