// The files for one request of a chat: a whole pack, or only the lines to add to one that the model already has.
import { type Excerpt, excerptOf } from '../cut/excerpt';
import { renderFile } from '../fit/draft';
import { fit, type FitResult } from '../fit/fit';
import { createFitContext } from '../fit/fitContext';
import type { EngineRuntime } from '../fit/runtime';
import { sum } from '../model/numbers';
import type { FitSettings } from '../model/options';
import { joinRanges, type LineRange, subtractRanges } from '../model/ranges';
import type { FileReport } from '../model/report';
import { toModelTokens } from '../model/tokenizer';
import { longLineMatches } from '../rank/longLineMatches';
import type { Document } from '../text/document';
import type { Item } from '../text/item';
import { neededFor } from './followUp';
import { shortHash } from './record';

/** What a pack and the additions to it show of the selection. It holds hashes and line numbers, and no text. */
export interface SeenFiles {
  /** Of the selected paths, what the user chose about each, and the pack's settings. */
  readonly choices: string;
  /** Of the texts of all the selected files, shown or not. */
  readonly texts: string;
  /** Of the task that was served last. */
  readonly task: string;
  /** By URI, each file that has a block or is named in the map. */
  readonly files: Readonly<Record<string, SeenFile>>;
}

interface SeenFile extends Pick<FileReport, 'status' | 'kept'> {
  readonly version: string;
}

export interface ChatPack extends Omit<FitResult, 'keptText'> {
  readonly seen: SeenFiles;
  /** `text` goes after the earlier pack, and is '' if that has all that the task needs. `files` describes both. */
  readonly isAddition?: boolean;
}

/** A task needs the passages that it would get in this share of the budget that pins leave. */
const NEEDED_SHARE = 0.5;
const OPENING =
  'More lines of the selected files, for this question. Those that you already have are omitted.\n\n';

/** Adds to `earlier` if all that it shows is still current. Otherwise packs the files whole. */
export async function chatPack(
  items: readonly Item[],
  settings: FitSettings,
  runtime: EngineRuntime,
  earlier?: SeenFiles,
): Promise<ChatPack> {
  const hashes = hashesOf(items, settings);
  const isCurrent =
    earlier?.choices === hashes.choices &&
    items.every(({ document }) => {
      const seen = earlier.files[document.uri];
      return !seen || seen.version === versionOf(document);
    });
  const addition = isCurrent ? await additionTo(earlier, items, settings, runtime) : undefined;
  const { text, tokens, files, problem } = addition ?? (await fit(items, settings, runtime));
  const documents = new Map(items.map(({ document }) => [document.uri, document]));
  const seenFiles = files.flatMap(({ uri, status, kept }) => {
    const document = status === 'folded' ? undefined : documents.get(uri);
    return document ? [[uri, { version: versionOf(document), status, kept }] as const] : [];
  });
  const seen = { ...hashes, files: Object.fromEntries(seenFiles) };
  return { text, tokens, files, problem, seen, isAddition: addition !== undefined };
}

/** Undefined when whole lines cannot give what the task needs. */
async function additionTo(
  earlier: SeenFiles,
  items: readonly Item[],
  settings: FitSettings,
  runtime: EngineRuntime,
): Promise<Omit<FitResult, 'keptText'> | undefined> {
  const { counter } = runtime;
  const { task = '', tokenizer } = settings;
  const context = createFitContext(items, settings, runtime);
  const pins = items.filter((item) => item.pinned).map((item) => context.maxExcerpt(item)?.cost ?? 0);
  const pinned = toModelTokens(sum(pins), tokenizer);
  const budget = Math.floor(pinned + (settings.budget - pinned) * NEEDED_SHARE);
  const best = await fit(items, { ...settings, budget }, runtime);
  if (best.problem) return undefined;

  const byUri = new Map(items.map((item) => [item.document.uri, item]));
  const isRanked = best.files.some((file) => file.deductions);
  const blocks: string[] = [];
  const files: FileReport[] = [];
  for (const report of best.files) {
    const item = byUri.get(report.uri);
    if (!item) continue;
    const { status = 'folded', kept = [] } = earlier.files[report.uri] ?? {};
    const ownTokens = (ranges: readonly LineRange[]): number =>
      toModelTokens(excerptOf(item.document.lines(counter), ranges, context.markers).tokens, tokenizer);
    let excerpt: Excerpt | undefined;
    if (status !== 'whole' && earlier.task !== shortHash(task)) {
      const hasPartOfLine = report.keptTokens > 0 && report.keptTokens > ownTokens(report.kept);
      if (hasPartOfLine && namesLineOutside(joinRanges([...kept, ...report.kept]), item, task))
        return undefined;
      const needed = isRanked && report.status !== 'whole' ? neededFor(report) : report.kept;
      const unseen = subtractRanges(needed, kept).filter(
        ([first, last]) => item.document.slice(first - 1, last).trim() !== '',
      );
      if (unseen.length > 0) excerpt = excerptOf(context.linesOf(item), unseen, context.markers);
    }
    if (excerpt) blocks.push(renderFile(context, item, excerpt));
    const all = joinRanges([...kept, ...(excerpt?.kept ?? [])]);
    files.push({
      ...report,
      kept: all,
      keptTokens: all.length > 0 ? ownTokens(all) : 0,
      status: !excerpt ? status : String(all) === `1,${item.document.lineCount}` ? 'whole' : 'cut',
    });
  }
  const text = blocks.length > 0 ? OPENING + blocks.join('').slice(0, -1) : '';
  return { text, tokens: toModelTokens(counter.count(text), tokenizer), files };
}

/** Whether the task names a place in a very long line that is not among `lines`. */
function namesLineOutside(lines: readonly LineRange[], { document, path }: Item, task: string): boolean {
  return longLineMatches(document, path, task).some(
    ({ line }) => subtractRanges([[line + 1, line + 1]], lines).length > 0,
  );
}

function hashesOf(items: readonly Item[], settings: FitSettings): Omit<SeenFiles, 'files'> {
  const choices = items.map(({ document, path, pinned, mapOnly, lines, caps }) =>
    JSON.stringify([document.uri, path, pinned, mapOnly, lines, caps]),
  );
  return {
    choices: shortHash(
      JSON.stringify({ ...settings, task: undefined, budget: undefined }) + choices.join(''),
    ),
    texts: shortHash(items.map(({ document }) => versionOf(document)).join()),
    task: shortHash(settings.task ?? ''),
  };
}

function versionOf(document: Document): string {
  return document.summarised('version', () => `${document.length}:${shortHash(document.peek())}`);
}
