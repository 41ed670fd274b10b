// Finds the edits in a model's answer, among its prose and its examples.
import { isPack } from '../../render/layout';
import { type Edit, type FileText, isBlank, withoutBlankEnds } from '../edit';
import { closes, CUT_OFF, dedented, type Fence, fenceEnd, fenceOf, type Parsed } from './blocks';
import { readDiff, readPatch, startsDiff, startsPatch } from './diffs';
import { type IsKnown, isLanguageFile, labelOf, mentionOf, pathInComment, pathInInfo } from './labels';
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
const OUTPUT_FENCE = /^(?:bash|sh|shell|zsh|console|powershell|cmd|bat|terminal|output|log)$/i;
const SCRIPT = /\.(?:sh|bash|zsh|ps1|bat|cmd)$|(?:^|\/)(?:[^./]+|\.[^/]*)$/i;
const SAYS_EXAMPLE =
  /\b(?:example|usage|e\.g|for instance|such as|something like|instead of|currently|output)\b|^\W*(?:before|old|original|current)\b/i;
const SAYS_NEW = /\b(?:creat\w+|new|add(?:ed|ing)? (?:a|the) (?:\w+ )?file)\b/i;
const SAYS_WHOLE = /\b(?:full|complete|entire|whole)\b.{0,30}\b(?:file|version|contents?)\b/i;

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
      } else if (fence) parsed = this.readFence(lines, at, fence, depth);
      else if (FILE_TAG.test(line)) parsed = this.readFileTag(lines, at, depth);
      else if (OTHER_TAG.test(line)) parsed = skipTag(lines, at);
      else if (this.isPack) this.prose = isBlank(line) ? this.prose : [line];
      else if (startsSearch(line)) parsed = readSearchReplace(lines, at, this.pathAbove() ?? this.lastPath);
      else if (startsPatch(line.trimStart())) parsed = readIndented(lines, at);
      else if (startsDiff(lines, at)) parsed = readDiff(lines, at, false);
      else if (!isBlank(line)) this.prose.push(line);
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

  /** The nearest label or mention, which a sentence or two may follow. */
  private pathAbove(): string | undefined {
    for (const line of this.prose.slice(-6).reverse()) {
      const label = labelOf(line, this.isKnown);
      const path = label ?? mentionOf(line, this.isKnown);
      if (
        path !== undefined &&
        (label !== undefined || !this.prose.slice(-6).some((other) => labelOf(other, this.isKnown)))
      )
        return path;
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
    const fence = /\.(?:mdx?|markdown)$/i.test(path) ? undefined : fenceOf(inner[0]);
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

  private readFence(lines: readonly string[], start: number, fence: Fence, depth: number): Parsed {
    const close = fenceEnd(lines, start, fence);
    const end = close < 0 ? lines.length : close + 1;
    const body = dedented(lines.slice(start + 1, close < 0 ? undefined : close), fence.indent);
    const owner = this.ownerOf(fence, body);
    const language = /^[\w+#-]*/.exec(fence.info)?.[0] ?? '';
    const isDiff = !this.isPack && !/\.(?:diff|patch)$/.test(owner?.path ?? '') && isDiffText(language, body);
    const edits = isDiff
      ? this.diffsIn(body, pathInInfo(fence.info, this.isKnown) ?? this.pathAbove())
      : owner
        ? [owner]
        : [];
    if (
      edits.length === 0 &&
      !this.isPack &&
      depth < 2 &&
      body.some((line) => startsSearch(line) || startsPatch(line) || fenceOf(line))
    ) {
      // The whole answer is in one fence.
      this.read(body, depth + 1);
    } else if (edits.length === 0 && !this.isPack) this.examples++;

    const [last] = edits.slice(-1);
    if (last && close < 0)
      return { edits: [...edits, { kind: 'malformed', path: last.path, reason: CUT_OFF }], end };
    if (
      last &&
      !isDiff &&
      !this.isPack &&
      /\.(?:mdx?|markdown)$/i.test(last.path) &&
      mayGoOn(lines, end, fence)
    ) {
      const reason = 'The file has fences of its own, and nothing tells where its text ends.';
      return { edits: [{ kind: 'malformed', path: last.path, reason }], end };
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

  /** The fence as the text of a file, if the words around it give it to one. */
  private ownerOf({ info }: Fence, body: readonly string[]): Edit | undefined {
    const { isKnown, prose } = this;
    const above = prose.at(-1) ?? '';
    const label = pathInInfo(info, isKnown) ?? labelOf(above, isKnown);
    if (this.isPack)
      return label !== undefined && above.startsWith('## `')
        ? { kind: 'text', path: label, lines: body, claim: 'whole', isTagged: true }
        : undefined;

    const commented = pathInComment(body[0] ?? '', isKnown);
    const bare =
      commented === undefined &&
      /\//.test(body[0] ?? '') &&
      labelOf(body[0] ?? '', isKnown) === body[0] &&
      label === undefined &&
      isLanguageFile(body[0] ?? '') &&
      info !== '' &&
      info !== 'text'
        ? body[0]
        : undefined;
    const heading = prose
      .slice(-3)
      .findLast((line) => /^\s*(?:#|\*\*|\d+\. )/.test(line) || labelOf(line, isKnown));
    const headed = heading === undefined ? undefined : labelOf(heading, isKnown);
    const path =
      label ??
      commented ??
      bare ??
      headed ??
      mentionOf(above, isKnown) ??
      (heading && mentionOf(heading, isKnown));
    if (!path || /^\d+:\d+:/.test(info) || (OUTPUT_FENCE.test(info) && !SCRIPT.test(path))) return undefined;
    const words = above.replaceAll(path, '');
    const isLabelled = (label ?? commented ?? bare) !== undefined;
    if (SAYS_EXAMPLE.test(words) && (!isLabelled || /\b(?:example|usage|before|original)\b/i.test(words)))
      return undefined;

    const named = commented ?? bare;
    const hasComment = named !== undefined && (path.endsWith(named) || named.endsWith(path));
    const text = { lines: hasComment ? body.slice(1) : body, pathComment: hasComment ? body[0] : undefined };
    const isNew = !isKnown(path) && SAYS_NEW.test(`${heading ?? ''} ${words}`);
    const claim: FileText['claim'] = SAYS_WHOLE.test(words)
      ? 'whole'
      : isLabelled || isNew || (headed !== undefined && !isKnown(path))
        ? 'labelled'
        : 'mentioned';
    return { kind: 'text', path, ...text, claim };
  }
}

function isDiffText(language: string, body: readonly string[]): boolean {
  const first = body.findIndex((line) => !isBlank(line));
  if (startsDiff(body, first) || /^@@(?: |$)/.test(body[first] ?? '')) return true;
  return /^(?:u?diff|patch)$/i.test(language) && body.some((line) => /^[+-]|^diff --git /.test(line));
}

/** Whether the fence that seemed to close a Markdown file may have opened a block inside it. */
function mayGoOn(lines: readonly string[], end: number, fence: Fence): boolean {
  const next = lines.findIndex((line, at) => at >= end && fenceOf(line)?.marks === fence.marks);
  return next >= 0 && closes(fence, lines[next]) && !isBlank(lines[end] ?? '');
}

function skipTag(lines: readonly string[], start: number): Parsed {
  const closing = `</${OTHER_TAG.exec(lines[start] ?? '')?.[1]}>`;
  const end = lines.findIndex((line, at) => at >= start && line.includes(closing));
  return { edits: [], end: end < 0 ? lines.length : end + 1 };
}

/** A patch in a list item is indented as a whole. */
function readIndented(lines: readonly string[], start: number): Parsed {
  const indent = /^\s*/.exec(lines[start] ?? '')?.[0] ?? '';
  return readPatch(
    indent === '' ? lines : lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)),
    start,
  );
}
