// Which file a block belongs to, from the words around it.
import { LANGUAGES } from '../../languages/languages';

/** Whether the workspace or an earlier pack has a file whose path ends like this. */
export type IsKnown = (path: string) => boolean;

const MAX_LINE_LENGTH = 1_000;
const MAX_PATH_LENGTH = 400;

const EXTENSIONS = new Set(Object.values(LANGUAGES).flatMap(({ extensions }) => extensions.split(' ')));
const PATH = /^(?:[A-Za-z]:)?[^\s<>"'`|*?:,;=]+$/;
const HAS_EXTENSION =
  /(?:[^./\\]\.[A-Za-z][\w+-]{0,14}|(?:^|[/\\])\.[A-Za-z][\w.-]*|(?:^|[/\\])(?:[A-Z]\w+file|LICENSE|README|VERSION))$/;
const LEAD =
  /^(?:(?:new|updated?|modif(?:y|ied)|changed?|edit(?:ed)?|create[d]?|add(?:ed)?|full|complete|final|the|in|step \d+)\b[:.]? +)*(?:(?:file ?(?:name|path)?|path)(?: \d+)?(?: ?: *| +))?/i;
const REMARK = /(?: +\([^()]*\)| +[-–—] .*)?[ :]*$/;

/** The path on a line that has little else, such as "**src/a.ts**", "### 2. `a.ts` (new)" or "File: a.ts". */
export function labelOf(line: string, isKnown: IsKnown): string | undefined {
  if (isUnwieldy(line)) return undefined;
  const ticks = /^#{1,6} +(`+) ?(.+?) ?\1$/.exec(line);
  if (ticks && !ticks[2]?.includes('` ') && isKnown(unquoted(ticks[2] ?? '')))
    return unquoted(ticks[2] ?? '');
  const bare = line
    .trim()
    .replace(/^(?:#{1,6}|[-*+>]|\/\/|={3,}|-{3,}) +| +(?:={3,}|-{3,})$/g, '')
    .replace(/\[([^\]]+)\]\([^)]*\)/, '$1')
    .replace(/\*+|^\p{Extended_Pictographic}\uFE0F? */gu, '')
    .replace(/^\d+[.)] +/, '')
    .replaceAll('\\_', '_');
  for (const text of [bare.replace(/:$/, ''), bare.replace(LEAD, '').replace(REMARK, '')]) {
    const quoted = /^(`+|"|')(.+)\1$/.exec(text)?.[2];
    const path = quoted ?? text;
    if (isKnown(path) || isPath(quoted?.replaceAll(' ', '_') ?? path)) return path;
  }
  return undefined;
}

/** The one file that a sentence names. A file that does not exist counts only in code marks or with its folder. */
export function mentionOf(line: string, isKnown: IsKnown): string | undefined {
  if (line.length > MAX_LINE_LENGTH) return undefined;
  const words = Array.from(line.matchAll(/`([^`]+)`|[^\s`*"',;]+/g), ([word, code]) => ({
    path: (code ?? word.replace(/^\(|[.:)]+$/g, '')).replace(/:\d+(?:-\d+)?$/, ''),
    isCode: code !== undefined,
  })).filter(({ path }) => /[./]|file$/.test(path));
  const known = words.filter(({ path }) => isKnown(path));
  const fresh = words.filter(
    ({ path, isCode }) => isPath(path) && (path.includes('/') || (isCode && isLanguageFile(path))),
  );
  const paths = new Set([...known, ...fresh].map(({ path }) => path));
  return paths.size === 1 ? [...paths][0] : undefined;
}

/** The path in a fence's info string: "ts:src/a.ts", "ts title=src/a.ts" or "src/a.ts". */
export function pathInInfo(info: string, isKnown: IsKnown): string | undefined {
  // This form quotes lines and changes none.
  if (/^\d+:\d+:/.test(info)) return undefined;
  const path = /\b(?:title|file|filename|path|name)=(?:"([^"]+)"|'([^']+)'|([^\s}]+))/.exec(info);
  const rest = path ? (path[1] ?? path[2] ?? path[3] ?? '') : info.replace(/^[\w+#-]+[: ] */, '');
  return isPath(rest) || (rest !== info && isKnown(rest)) ? rest : undefined;
}

/** The path in a first line such as "// src/a.ts" or "# filepath: a.py". */
export function pathInComment(line: string, isKnown: IsKnown): string | undefined {
  if (isUnwieldy(line)) return undefined;
  const text = /^\s*(?:\/\/|#(?!!)|--|;|\/\*|<!--) *(.*?) *(?:\*\/|-->)?$/.exec(line)?.[1];
  const path = text === undefined ? undefined : labelOf(text, isKnown);
  return path && (isKnown(path) || path.includes('/') || isLanguageFile(path)) ? path : undefined;
}

/** A name as git and our packs quote it. */
export function unquoted(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  try {
    const bytes = name
      .replaceAll('%', '%25')
      .replace(
        /\\([0-3][0-7]{2})/g,
        (_, octal: string) => `%${parseInt(octal, 8).toString(16).padStart(2, '0')}`,
      );
    return decodeURIComponent(JSON.parse(bytes) as string);
  } catch {
    return name.slice(1, -1);
  }
}

/** The patterns for a label backtrack over runs of spaces and brackets. */
function isUnwieldy(line: string): boolean {
  return line.length > MAX_LINE_LENGTH || /[ :[(`]{30}/.test(line.trim());
}

function isPath(text: string): boolean {
  const hasCall = /\([^/]*$/.test(text);
  return (
    text.length <= MAX_PATH_LENGTH &&
    PATH.test(text) &&
    HAS_EXTENSION.test(text) &&
    !hasCall &&
    !/^e\.g|^i\.e/.test(text)
  );
}

/** Tells `cart.py` from `cart.total`. */
export function isLanguageFile(path: string): boolean {
  return EXTENSIONS.has(path.slice(path.lastIndexOf('.') + 1).toLowerCase());
}
