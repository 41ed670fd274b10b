// Whether a fence is the text of a file or only an example, from the words around it.
import type { Edit, FileText } from '../edit';
import { type IsKnown, isLanguageFile, labelOf, mentionOf, pathInComment, pathInInfo } from './labels';

const OUTPUT_FENCE = /^(?:bash|sh|shell|zsh|console|powershell|cmd|bat|terminal|output|log)$/i;
const SCRIPT = /\.(?:sh|bash|zsh|ps1|bat|cmd)$|(?:^|\/)(?:[^./]+|\.[^/]*)$/i;
const HEADING = /^\s*(?:#|\*\*|\d+\. )/;

const HINTS_EXAMPLE =
  /\b(?:e\.g|for instance|such as|something like|instead of|currently|output)\b|^\W*(?:old|current)\b/i;
const SAYS_EXAMPLE = /\b(?:example|usage|original)\b|^\W*before\b|\(before\)/i;
const SAYS_NEW = /\b(?:creat\w+|new|add(?:ed|ing)? (?:a|the) (?:\w+ )?file)\b/i;
const SAYS_WHOLE = /\b(?:full|complete|entire|whole)\b.{0,30}\b(?:file|version|contents?)\b/i;
const SAYS_ADDITION = /\b(?:add|append|insert) (?:this|these|the following)\b/i;

const SAYS_BEFORE =
  /^\W*(?:before|old|original|from)\b[^.]{0,30}$|\b(?:replace|change|find)(?: (?:this|these|the following)\b[^.]{0,40})?[:*]+$/i;
const SAYS_AFTER =
  /^\W*(?:after|new(?: code)?|(?:(?:and )?(?:replace|change) (?:it |them )?)?(?:with|to)(?: this| these)?)\W*$/i;

/** `prose` are the lines since the last block. Undefined for a fence that belongs to no file. */
export function fenceAsFile(
  info: string,
  body: readonly string[],
  prose: readonly string[],
  isKnown: IsKnown,
): Edit | undefined {
  const [above = '', first = ''] = [prose.at(-1), body[0]];
  const label = pathInInfo(info, isKnown) ?? labelOf(above, isKnown);
  const inside =
    pathInComment(first, isKnown) ?? (label === undefined ? barePath(first, info, isKnown) : undefined);
  const heading = prose.slice(-3).findLast((line) => HEADING.test(line) || labelOf(line, isKnown)) ?? '';
  const headed = labelOf(heading, isKnown);
  const path = label ?? inside ?? headed ?? mentionOf(above, isKnown) ?? mentionOf(heading, isKnown);
  if (path === undefined) return undefined;

  const words = above.replaceAll(path, '');
  const isLabelled = (label ?? inside) !== undefined;
  const isQuote = /^\d+:\d+:/.test(info);
  const isCommand = OUTPUT_FENCE.test(info) && !SCRIPT.test(path);
  const isExample = SAYS_EXAMPLE.test(words) || (!isLabelled && HINTS_EXAMPLE.test(words));
  if (isQuote || isCommand || isExample) return undefined;

  const isNew = !isKnown(path) && (headed !== undefined || SAYS_NEW.test(`${heading} ${words}`));
  const isAddition = isKnown(path) && SAYS_ADDITION.test(words);
  let claim: FileText['claim'] = (isLabelled && !isAddition) || isNew ? 'labelled' : 'mentioned';
  if (SAYS_WHOLE.test(words)) claim = 'whole';
  const namesItself = inside !== undefined && (path.endsWith(inside) || inside.endsWith(path));
  return namesItself
    ? { kind: 'text', path, claim, lines: body.slice(1), pathComment: first }
    : { kind: 'text', path, claim, lines: body };
}

/** Whether the lines above two fences make them a pair, as "Replace this:" and "with:" do. */
export function isPair(aboveFirst: string, between: string): boolean {
  return SAYS_AFTER.test(between) && SAYS_BEFORE.test(aboveFirst.trimEnd());
}

/** A first line that is nothing but a path. In plain text, that is more likely a list of files. */
function barePath(line: string, info: string, isKnown: IsKnown): string | undefined {
  const isCode = info !== '' && info !== 'text';
  return isCode && line.includes('/') && labelOf(line, isKnown) === line && isLanguageFile(line)
    ? line
    : undefined;
}
