import { grouped, plural } from '../model/numbers';
import type { Problem } from '../model/report';
import { toModelTokens } from '../model/tokenizer';
import { safeName } from '../render/layout';
import type { FitContext } from './fitContext';

const MAX_FILES_NAMED = 5;

export const NOTHING_TO_PACK: Problem = {
  kind: 'nothing-to-pack',
  message: 'Nothing to pack: the selection holds no text files.',
};

/** What is never cut takes `needed` tokens, and that is over the budget or leaves no room for any text. */
export function cannotFit(context: FitContext, needed: number): Problem {
  const { budget } = context.settings;
  const total = toModelTokens(needed, context.settings.tokenizer);
  const uncut = new Intl.ListFormat('en').format([...uncutParts(context), 'the wrapper']);
  const outcome = total > budget ? `${plural(total - budget, 'token')} over` : 'no room for any file in';
  const advice = context.files.some((file) => file.pinned)
    ? 'Unpin a file or raise the budget'
    : 'Raise the budget';
  const message = `Cannot fit: ${outcome} the budget of ${grouped(budget)}. ${advice}. Never cut: ${uncut}.`;
  return { kind: 'cannot-fit', message };
}

function uncutParts({ files, settings, counter, maxExcerpt }: FitContext): string[] {
  const size = (tokens: number): string => grouped(toModelTokens(tokens, settings.tokenizer));
  const pinned = files
    .filter((file) => file.pinned)
    .map((file) => ({ path: file.path, tokens: maxExcerpt(file)?.tokens ?? 0 }))
    .sort((a, b) => b.tokens - a.tokens);
  const parts = pinned
    .slice(0, MAX_FILES_NAMED)
    .map(({ path, tokens }) => `pinned ${safeName(path)} (${size(tokens)})`);
  if (pinned.length > MAX_FILES_NAMED)
    parts.push(plural(pinned.length - MAX_FILES_NAMED, 'more pinned file'));
  if (settings.instructions?.trim())
    parts.push(`the instructions (${size(counter.count(settings.instructions))})`);
  if (settings.task?.trim() && !settings.omitTask)
    parts.push(`the task (${size(counter.count(settings.task))})`);
  return parts;
}
