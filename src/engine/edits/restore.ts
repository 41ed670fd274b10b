// From edited, redacted lines back to the file's own text: its secrets and its line ends.
import { append } from '../model/multimap';
import type { Document } from '../text/document';
import { areSame, hasWords, type Line, Refusal } from './edit';
import { checkLeftovers } from './leftovers';

const PLACEHOLDER = /\[REDACTED: [^\]\n]{1,80}\]|\[\d+ characters of data omitted\]/g;
const MANGLED_PLACEHOLDER = /[[<]REDACTED\b|\*{3}REDACTED/i;

/** A file's text, with the lines that a model would see of it. */
export class RedactedText {
  readonly lines: readonly string[];
  private readonly real: readonly string[];
  private readonly lineEnds: readonly string[];
  private readonly hidden: readonly Hidden[];
  /** Lookalikes of placeholders that the file was found to have. Cached, since any line may repeat one. */
  private readonly ownTexts = new Set<string>();

  /** `text` is as it is stored, and `redacted` what a pack makes of it. */
  constructor(
    private readonly text: string,
    redacted: Pick<Document, 'text' | 'redactions'>,
  ) {
    this.lines = splitLines(redacted.text);
    this.real = splitLines(text);
    this.lineEnds = text.match(/\r\n?|\n/g) ?? [];
    let [line, counted] = [0, 0];
    this.hidden = redacted.redactions.map(({ start, end, hiddenText: value }) => {
      for (; counted < start; counted++) if (redacted.text[counted] === '\n') line++;
      const lead = redacted.text.slice(redacted.text.lastIndexOf('\n', start) + 1, start);
      const label = redacted.text.slice(start, end).trimEnd();
      return { line, lastLine: line + value.split('\n').length - 1, label, lead: keyOf(lead), value };
    });
  }

  /** A model that was allowed to see a secret repeats its line with the real value. */
  readonly redact = (lines: readonly string[]): readonly string[] => {
    const redacted = new Map<string | undefined, string | undefined>();
    for (const { line, lastLine } of this.hidden)
      for (let at = line; at <= lastLine; at++)
        if (hasWords(this.real[at] ?? '')) redacted.set(this.real[at], this.lines[at]);
    return redacted.size === 0 ? lines : lines.map((line) => redacted.get(line) ?? line);
  };

  /** The text to store. Throws a `Refusal` rather than leave a placeholder in it, or put a secret in a wrong place. */
  restore(result: readonly Line[], allowsDots: boolean): string {
    const kept = new Set(result.filter((line) => typeof line === 'number'));
    this.checkHidden(result, kept);
    checkLeftovers(this.lines, result, allowsDots);
    const removed = this.hidden.filter(({ line }) => !kept.has(line));
    let lineEnd = this.lineEnds[0] ?? '\n';
    let above = -1;
    const lines = result.map((line) => {
      if (typeof line === 'number') {
        above = line;
        return (this.real[line] ?? '') + (lineEnd = this.lineEnds[line] ?? lineEnd);
      }
      return this.withSecrets(line, removed) + (this.lineEnds[above + 1] ?? lineEnd);
    });
    const text = lines.join('');
    return this.text === '' || /[\r\n]$/.test(this.text) ? text : text.replace(/(?:\r\n?|\n)$/, '');
  }

  private hasText(text: string): boolean {
    if (this.ownTexts.has(text)) return true;
    if (this.text.includes(text)) this.ownTexts.add(text);
    return this.ownTexts.has(text);
  }

  private withSecrets(line: string, removed: readonly Hidden[]): string {
    const refusal = (near: readonly Hidden[]): Refusal =>
      new Refusal(
        'It has a redacted value in a new place, and nothing tells which value that is.',
        near.slice(0, 3).map(({ line: start }) => ({ start, end: start + 1 })),
      );
    const restored = line.replace(PLACEHOLDER, (label, offset: number) => {
      const labelled = (some: readonly Hidden[]): Hidden[] => some.filter((hidden) => hidden.label === label);
      const sameLead = (some: readonly Hidden[]): Hidden[] =>
        labelled(some).filter(({ lead }) => lead === keyOf(line.slice(0, offset)));
      if (sameLead(removed).length === 0 && this.hasText(label)) return label;
      const [first, ...others] =
        [sameLead(removed), labelled(removed)].find(({ length }) => length > 0) ?? [];
      if (!first || first.lastLine > first.line || others.some(({ value }) => value !== first.value))
        throw refusal(labelled(this.hidden));
      return first.value;
    });
    const mangled = MANGLED_PLACEHOLDER.exec(restored)?.[0];
    if (mangled && removed.length > 0 && !this.hasText(mangled)) throw refusal(removed);
    return restored;
  }

  /** A secret of several lines stays or goes whole. Secrets whose lines look alike must not trade places. */
  private checkHidden(result: readonly Line[], kept: ReadonlySet<number>): void {
    if (this.hidden.length === 0) return;
    const places = new Map(result.map((line, at) => [line, at]));
    const alike = new Map<string | undefined, number[]>();
    for (const { line, lastLine } of this.hidden) {
      const own = Array.from({ length: lastLine - line + 1 }, (_, offset) => line + offset);
      const at = places.get(line) ?? 0;
      if (own.some((index) => kept.has(index)) && !areSame(result.slice(at, at + own.length), own))
        throw new Refusal('It changes a part of a redacted value.', [{ start: line, end: lastLine + 1 }]);
      append(alike, this.lines[line], line);
    }
    const added = new Set(result.filter((line) => typeof line === 'string').map((line) => line.trim()));
    const hasMoves = this.lines.some((line, at) => !kept.has(at) && hasWords(line) && added.has(line.trim()));
    for (const group of alike.values()) {
      const hasOneValue = new Set(group.map((line) => this.real[line])).size === 1;
      const isCopied = added.has(this.lines[group[0] ?? 0]?.trim() ?? '');
      const staysPut = !hasMoves && !isCopied && group.every((line) => kept.has(line));
      if (hasOneValue || staysPut) continue;
      const isUndisturbed = (line: number): boolean =>
        [-1, 1].every(
          (step) =>
            this.lines[line + step] === undefined || result[(places.get(line) ?? 0) + step] === line + step,
        );
      const doubtful = group.find((line) => kept.has(line) && !isUndisturbed(line));
      if (doubtful !== undefined)
        throw new Refusal(
          'It moves lines around redacted values that look alike, so those could trade places.',
          [{ start: doubtful, end: doubtful + 1 }],
        );
    }
  }
}

interface Hidden {
  readonly line: number;
  readonly lastLine: number;
  readonly label: string;
  /** The last name before it on its line. */
  readonly lead: string;
  readonly value: string;
}

function keyOf(lead: string): string {
  return (
    lead
      .slice(-100)
      .match(/[\p{L}\d_]+/gu)
      ?.at(-1) ?? ''
  );
}

export function splitLines(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}
