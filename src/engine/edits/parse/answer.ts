// Finds the edits in a model's answer, among its prose and its examples.
import { isPack } from '../../render/layout';
import { type Edit, isBlank, withoutBlankEnds } from '../edit';
import { closes, CUT_OFF, type Fence, fencedAt, fenceOf, type Parsed } from './blocks';
import { readDiff, readPatch, startsDiff, startsPatch } from './diffs';
import { fenceAsFile, isPair } from './fenceOwner';
import { type IsKnown, labelOf, mentionOf, pathInComment, pathInInfo } from './labels';
import { readSearchReplace, startsSearch } from './searchReplace';

export interface Answer {
  /** In order. The path is '' where the answer gives none. */
  readonly edits: readonly Edit[];
  /** How many fences belong to no file. */
  readonly examples: number;
}

const FILE_TAG = /^\s*<(file(?:-\d+)?)\s+(?:path|name)=(?:"([^"]*)"|'([^']*)')[^>]*>\s*$/;
/** Our pack's own parts, and a model's reasoning, in which it tries edits out. */
const OTHER_TAG = /^<((?:task|instructions|map|part)(?:-\d+)?|think(?:ing)?)>/;
const MARKDOWN = /\.(?:mdx?|markdown)$/i;
/** No words further into a line of prose are read. */
const MAX_PROSE_LENGTH = 2_000;

export function parseAnswer(text: string, isKnown: IsKnown): Answer {
  const normal = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const reader = new AnswerReader(isKnown, isPack(normal));
  reader.read(normal.split('\n'));
  return reader;
}

class AnswerReader implements Answer {
  readonly edits: Edit[] = [];
  examples = 0;
  /** The lines of prose since the last block. */
  private prose: string[] = [];
  private lastPath = '';

  constructor(
    private readonly isKnown: IsKnown,
    private readonly isPack: boolean,
  ) {}

  read(lines: readonly string[], depth = 0): void {
    // A fence around search/replace blocks or a patch, whose own text may hold fences.
    let wrapper: Fence | undefined;
    for (let at = 0; at < lines.length;) {
      const line = lines[at] ?? '';
      const fence = fenceOf(line);
      let parsed: Parsed | undefined;
      if (wrapper && closes(wrapper, line)) wrapper = undefined;
      else if (fence && !this.isPack && this.wrapsEdits(lines, at)) {
        wrapper = fence;
        this.prose.push(...[pathInInfo(fence.info, this.isKnown) ?? []].flat());
      } else if (fence && this.isPack) parsed = this.readPackFence(lines, at, fence);
      else if (fence) parsed = this.readPair(lines, at, fence) ?? this.readFence(lines, at, fence, depth);
      else if (FILE_TAG.test(line)) parsed = this.readFileTag(lines, at, depth);
      else if (OTHER_TAG.test(line)) parsed = skipTag(lines, at);
      else if (this.isPack) this.prose = isBlank(line) ? this.prose : [line];
      else if (startsSearch(line)) parsed = readSearchReplace(lines, at, this.pathAbove() ?? this.lastPath);
      else if (startsPatch(line.trimStart())) parsed = readPatch(lines, at);
      else if (startsDiff(lines, at)) parsed = readDiff(lines, at, false);
      else if (!isBlank(line)) this.prose.push(line.slice(0, MAX_PROSE_LENGTH));
      if (parsed) this.add(parsed.edits);
      at = parsed?.end ?? at + 1;
    }
  }

  private add(edits: readonly Edit[]): void {
    for (const edit of edits) this.edits.push(edit);
    this.lastPath = edits.at(-1)?.path ?? this.lastPath;
    this.prose = [];
  }

  private wrapsEdits(lines: readonly string[], at: number): boolean {
    const [first = '', second = ''] = lines.slice(at + 1, at + 6).filter((line) => !isBlank(line));
    const opens = (line: string): boolean => startsSearch(line) || startsPatch(line.trimStart());
    return opens(first) || FILE_TAG.test(first) || (opens(second) && !fenceOf(first) && !fenceOf(second));
  }

  /** The nearest label, or else the nearest mention, which a sentence or two may follow. */
  private pathAbove(): string | undefined {
    const near = this.prose.slice(-6).reverse();
    for (const pathIn of [labelOf, mentionOf]) {
      for (const line of near) {
        const path = pathIn(line, this.isKnown);
        if (path !== undefined) return path;
      }
    }
    // The line right above a block is its path, even if that has spaces or no extension.
    const last = this.prose.at(-1)?.trim() ?? '';
    return /^[\w./-]+(?: [\w./-]+){0,3}$/.test(last) && /\/|\.\w+$/.test(last) ? last : undefined;
  }

  private readFileTag(lines: readonly string[], start: number, depth: number): Parsed {
    const [, tag, double, single = ''] = FILE_TAG.exec(lines[start] ?? '') ?? [];
    const path = (double ?? single).replace(/&#(\d{1,5});/g, (_, code: string) =>
      String.fromCharCode(Number(code)),
    );
    const closing = `</${tag}>`;
    let end = start + 1;
    while (end < lines.length && !lines[end]?.trimEnd().endsWith(closing)) end++;
    if (end === lines.length) return { edits: [{ kind: 'malformed', path, reason: CUT_OFF }], end };
    const rest = lines[end]?.trimEnd().slice(0, -closing.length) ?? '';
    const body = [...lines.slice(start + 1, end), ...(isBlank(rest) ? [] : [rest])];
    const inner = withoutBlankEnds(body);
    const fence = MARKDOWN.test(path) ? undefined : fenceOf(inner[0]);
    const isWrapped =
      (fence && closes(fence, inner.at(-1))) ||
      (inner[0]?.trim() === '<![CDATA[' && inner.at(-1)?.trim() === ']]>');
    const text = isWrapped && !this.isPack ? inner.slice(1, -1) : body;
    if (!this.isPack && depth === 0 && startsSearch(withoutBlankEnds(text)[0] ?? '')) {
      this.prose = [];
      this.lastPath = path;
      this.read(text, depth + 1);
      return { edits: [], end: end + 1 };
    }
    return { edits: [{ kind: 'text', path, lines: text, claim: 'whole', isTagged: true }], end: end + 1 };
  }

  private readPackFence(lines: readonly string[], start: number, fence: Fence): Parsed {
    const { body, end, isClosed } = fencedAt(lines, start, fence);
    const above = this.prose.at(-1) ?? '';
    const path = above.startsWith('## `') ? labelOf(above, this.isKnown) : undefined;
    if (path === undefined) return { edits: [], end };
    if (!isClosed) return { edits: [{ kind: 'malformed', path, reason: CUT_OFF }], end };
    return { edits: [{ kind: 'text', path, lines: body, claim: 'whole', isTagged: true }], end };
  }

  /** Two fences under "Before" and "After", for a file that exists. */
  private readPair(lines: readonly string[], start: number, fence: Fence): Parsed | undefined {
    const first = fencedAt(lines, start, fence);
    const between = nextText(lines, first.end);
    const next = nextText(lines, between + 1);
    const nextFence = fenceOf(lines[next]);
    if (!nextFence || !isPair(this.prose.at(-1) ?? '', lines[between] ?? '')) return undefined;
    const second = fencedAt(lines, next, nextFence);
    const path = this.pathAbove();
    if (path === undefined || !this.isKnown(path) || first.body.every(isBlank)) {
      this.examples += 2;
      return { edits: [], end: second.end };
    }
    const edit: Edit = second.isClosed
      ? { kind: 'hunk', path, hunk: { before: first.body, after: second.body }, isPair: true }
      : { kind: 'malformed', path, reason: CUT_OFF };
    return { edits: [edit], end: second.end };
  }

  private readFence(lines: readonly string[], start: number, fence: Fence, depth: number): Parsed {
    const { body, end, isClosed } = fencedAt(lines, start, fence);
    const file = fenceAsFile(fence.info, body, this.prose, this.isKnown);
    const isDiff = !/\.(?:diff|patch)$/.test(file?.path ?? '') && isDiffText(fence.info, body);
    const edits = isDiff
      ? this.diffsIn(body, pathInInfo(fence.info, this.isKnown) ?? this.pathAbove())
      : [file ?? []].flat();

    const path = edits.at(-1)?.path;
    if (path === undefined) {
      const holdsAnswer = body.some((line) => startsSearch(line) || startsPatch(line) || fenceOf(line));
      if (holdsAnswer && depth < 2) this.read(body, depth + 1);
      else this.examples++;
      return { edits, end };
    }
    if (!isClosed) return { edits: [...edits, { kind: 'malformed', path, reason: CUT_OFF }], end };
    if (!isDiff && MARKDOWN.test(path) && mayGoOn(lines, end, fence)) {
      const reason = 'The file has fences of its own, and nothing tells where its text ends.';
      return { edits: [{ kind: 'malformed', path, reason }], end };
    }
    return { edits, end };
  }

  private diffsIn(body: readonly string[], path: string | undefined): Edit[] {
    const edits: Edit[] = [];
    const first = body.findIndex((_, at) => startsDiff(body, at));
    if (first < 0 && path === undefined && !body.some((line) => line.startsWith('@@'))) return [];
    const commented = first < 0 ? pathInComment(body[0] ?? '', this.isKnown) : undefined;
    for (let at = first < 0 ? Number(commented !== undefined) : first; at < body.length;) {
      const parsed = readDiff(body, at, true, commented ?? path ?? this.lastPath);
      for (const edit of parsed.edits) edits.push(edit);
      for (at = parsed.end; at < body.length && !startsDiff(body, at);) at++;
    }
    return edits;
  }
}

function isDiffText(info: string, body: readonly string[]): boolean {
  const first = body.findIndex((line) => !isBlank(line));
  if (startsDiff(body, first) || /^@@(?: |$)/.test(body[first] ?? '')) return true;
  return /^(?:u?diff|patch)\b/i.test(info) && body.some((line) => /^[+-]|^diff --git /.test(line));
}

/** Whether the fence that seemed to close a Markdown file may have opened a block inside it. */
function mayGoOn(lines: readonly string[], end: number, fence: Fence): boolean {
  if (isBlank(lines[end] ?? '')) return false;
  let next = end;
  while (next < lines.length && fenceOf(lines[next])?.marks !== fence.marks) next++;
  return closes(fence, lines[next]);
}

function nextText(lines: readonly string[], start: number): number {
  let at = start;
  while (at < lines.length && isBlank(lines[at] ?? '')) at++;
  return at;
}

function skipTag(lines: readonly string[], start: number): Parsed {
  const closing = `</${OTHER_TAG.exec(lines[start] ?? '')?.[1]}>`;
  let end = start;
  while (end < lines.length && !lines[end]?.includes(closing)) end++;
  return { edits: [], end: end + 1 };
}
