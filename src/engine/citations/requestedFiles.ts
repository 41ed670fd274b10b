import { joinRanges, type LineRange, type Span, subtractSpans } from '../model/ranges';
import { isPack } from '../render/layout';
import { answerMentions, type Mention } from './answerMentions';
import { FILE, PLAIN_REQUEST } from './answerWording';
import { type Citation, citationsInPlainText, hasExtension, isTrace, plainCitingText } from './citations';
import { END_OF_FILE } from './lineNumbers';
import { type MentionedFile, mentionedFiles, refersTo, unresolvedPaths, WEB_ADDRESS } from './mentionedFiles';
import { packedLines } from './packedLines';
import { type NamedFile, PathIndex } from './pathIndex';
import { withDataAsProse } from './structuredRequests';
import { testFailuresIn } from './testFailures';

/** What a text asks for, and what in it was passed over. */
export interface RequestedFiles {
  /** A log names files without asking for them, so it gives them all. A pack gives the lines that it holds. */
  readonly kind: 'answer' | 'log' | 'pack';
  readonly files: readonly MentionedFile[];
  /** Paths that are asked for, and match no file or several. */
  readonly unresolved: readonly string[];
  /** Files that the answer declines, or only speaks of. */
  readonly notAskedFor: readonly string[];
  /** Numbers that may be lines, but could not be read or belong to no one file. */
  readonly unreadNumbers: readonly string[];
}

export interface RequestContext {
  /** The paths of the pack that the model was sent. They decide between files of one name. */
  readonly packPaths?: readonly string[];
  /** From `packagedPaths`. */
  readonly packaged?: ReadonlyMap<string, NamedFile>;
}

/** A path in the answer, and the file that it means. */
interface Name {
  readonly path: string;
  readonly file?: NamedFile;
}

const LOG_LINE = /^\W{0,2}(?:\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d:\d\d|(?:ERROR|WARN(?:ING)?|INFO|DEBUG)\b)/m;
const DIFF = /^(?:diff --git |@@ -\d)/m;
const SPELLED_RANGE = /\blines [\d,]{1,9} ?[-–] ?\d/i;
/** A failure that no list in an answer resembles, unlike Mocha's "  1) name". */
const RUNNER_WORD = /fail|error|not ok|rspec|[●✕×✗]|___/i;
const USUAL_EXTENSION =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|cs|cpp|swift|vue|md|ya?ml|toml|s?css|html)$/;
const PRODUCT_NAME = /^(?:Node|Next|Nuxt|Vue|React|Express|Nest|Three|D3|Chart)\.js$/;
const AS_CODE = /^\(|^`? (?:call|method|function|property|field|handler)/;

/** Reads a model's answer for the files and lines that it asks for. */
export function requestedFiles(
  text: string,
  files: readonly NamedFile[],
  context: RequestContext = {},
): RequestedFiles {
  if (isPack(text.trimStart())) return filesOfPack(text, files);
  if (isLog(text)) {
    const found = mentionedFiles(text, files, context.packaged);
    return {
      kind: 'log',
      files: found,
      unresolved: unresolvedPaths(text, found),
      notAskedFor: [],
      unreadNumbers: [],
    };
  }

  const { masked, names } = withNamesMasked(withDataAsProse(text), files, context);
  const keyAt = (index: number): NamedFile | string => names[index]?.file ?? names[index]?.path ?? '';
  const { mentions, unreadNumbers } = answerMentions(masked, (a, b) => keyAt(a) === keyAt(b));
  const byFile = new Map<NamedFile | string, Mention[]>();
  for (const mention of mentions) {
    const earlier = byFile.get(keyAt(mention.index));
    if (earlier) earlier.push(mention);
    else byFile.set(keyAt(mention.index), [mention]);
  }

  // Where nothing is asked for in so many words, as in another language, naming a file is asking for it.
  const isExplicit =
    mentions.some(({ stance }) => stance === 'asked') &&
    (mentions.some(({ ranges }) => ranges.length > 0) || PLAIN_REQUEST.test(text));
  const found: MentionedFile[] = [];
  const unresolved: string[] = [];
  const notAskedFor: string[] = [];
  for (const [file, ofFile] of byFile) {
    const isNamedFreely =
      !isExplicit && ofFile.some(({ stance }) => stance === 'neutral' || stance === 'remark');
    const isAsked = ofFile.some(
      ({ stance, ranges, isWhole }) => stance === 'asked' || isWhole || ranges.length > 0,
    );
    const isWanted = isAsked || isNamedFreely;
    if (typeof file === 'string') {
      if (isAsked || (isWanted && file.includes('/'))) unresolved.push(file);
    } else if (isWanted) {
      const writtenAs = [...new Set(ofFile.map(({ index }) => names[index]?.path ?? ''))];
      found.push({ uri: file.uri, path: file.path, writtenAs, lines: linesOf(ofFile) });
    } else {
      notAskedFor.push(file.path);
    }
  }
  return { kind: 'answer', files: found, unresolved, notAskedFor, unreadNumbers };
}

/** "src/a.ts:10-40,90-end", or "all of src/a.ts". */
export function describeRequest({ path, lines }: MentionedFile): string {
  return lines ? `${path}:${lines.map(describeRange).join(',')}` : `all of ${path}`;
}

export function describeRange([first, last]: LineRange): string {
  return first === last ? String(first) : `${first}-${last === END_OF_FILE ? 'end' : last}`;
}

function isLog(text: string): boolean {
  if (PLAIN_REQUEST.test(text)) return false;
  if (isTrace(text) || DIFF.test(text)) return true;
  return !SPELLED_RANGE.test(text) && (LOG_LINE.test(text) || RUNNER_WORD.test(testFailuresIn(text)));
}

function filesOfPack(pack: string, files: readonly NamedFile[]): RequestedFiles {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const packed = packedLines(pack).filter(({ lines }) => lines?.length !== 0);
  const found = packed.flatMap(({ path, lines }) => {
    const file = byPath.get(path);
    return file ? { uri: file.uri, path, lines } : [];
  });
  const unresolved = packed.map(({ path }) => path).filter((path) => !byPath.has(path));
  return { kind: 'pack', files: found, unresolved, notAskedFor: [], unreadNumbers: [] };
}

/** A path that leads nowhere is masked too, or its lines would go to the file before it. */
function withNamesMasked(
  answer: string,
  files: readonly NamedFile[],
  { packPaths = [], packaged }: RequestContext,
): { readonly masked: string; readonly names: readonly Name[] } {
  const text = plainCitingText(answer).replaceAll(FILE, ' ');
  const sent = new Set(packPaths);
  const index = new PathIndex(files);
  const packIndex = new PathIndex(files.filter(({ path }) => sent.has(path)));
  const names: Name[] = [];
  let masked = '';
  let copiedUpTo = 0;
  for (const citation of citationsInPlainText(text, (name) => index.hasName(name) || hasExtension(name))) {
    const { path, end } = citation;
    const match = index.longestSuffix(citation);
    const inPack = match && !match.file ? packIndex.longestSuffix(citation) : undefined;
    const { file: bySuffix, text: suffix = '' } = (inPack?.text === match?.text ? inPack : match) ?? {};
    const file =
      packaged?.get(path) ?? (bySuffix && refersTo(citation, bySuffix, suffix) ? bySuffix : undefined);
    if (!file && !looksLikeFile(citation, match !== undefined)) continue;
    const start = Math.max(copiedUpTo, end - Math.max(path.length, file ? suffix.length : 0));
    masked += text.slice(copiedUpTo, start) + FILE;
    copiedUpTo = end;
    names.push({ path, file });
  }
  return { masked: masked + text.slice(copiedUpTo), names };
}

/** Tells `gone.ts` from `res.json` and `Node.js`. */
function looksLikeFile({ path, name, after, line, ranges }: Citation, isKnownName: boolean): boolean {
  if (!hasExtension(name) || WEB_ADDRESS.test(path)) return false;
  if (isKnownName || path.includes('/') || /^[:#]L?\d/.test(after)) return true;
  if (PRODUCT_NAME.test(name) || AS_CODE.test(after)) return false;
  return USUAL_EXTENSION.test(name) || (/\.\w{1,4}$/.test(name) && (line ?? ranges) !== undefined);
}

/** Undefined for the whole file, which a single `a.ts:12` also selects. */
function linesOf(mentions: readonly Mention[]): LineRange[] | undefined {
  const ranges = mentions.flatMap((mention) => mention.ranges);
  const points = mentions.flatMap((mention) => mention.points);
  const exceptions = joinRanges(mentions.flatMap((mention) => mention.exceptions));
  const hasLines = ranges.length > 0 || mentions.some((mention) => mention.points.length > 1);
  const isWhole = !hasLines || mentions.some((mention) => mention.isWhole);
  const wanted: LineRange[] = isWhole
    ? [[1, END_OF_FILE]]
    : joinRanges([...ranges, ...points.map((line): LineRange => [line, line])]);
  if (exceptions.length === 0) return isWhole ? undefined : wanted;
  const toSpan = ([first, last]: LineRange): Span => ({ start: first - 1, end: last });
  return subtractSpans(wanted.map(toSpan), exceptions.map(toSpan)).map(({ start, end }) => [start + 1, end]);
}
