// Mammoth reads the file into a tree. Its own Markdown has no tables, and escapes `_` and `-`, which would hide a
// secret from the scan, so the text is written here.
import type { Extracted } from './formats';
import { tableRow } from './tableRow';

/** A node of Mammoth's tree, for which it has no types. */
interface Element {
  readonly type: string;
  readonly children?: readonly Element[];
  readonly value?: string;
  readonly styleId?: string | null;
  readonly styleName?: string | null;
  readonly numbering?: { readonly level: string; readonly isOrdered: boolean } | null;
  readonly isStrikethrough?: boolean;
  readonly href?: string;
  readonly altText?: string;
  readonly checked?: boolean;
  readonly colSpan?: number;
  readonly rowSpan?: number;
  readonly commentId?: string;
}

interface Body {
  readonly body: readonly Element[];
}

interface Tree extends Element {
  readonly notes: { resolve(reference: Element): Body | null };
  readonly comments: readonly (Body & Pick<Element, 'commentId'>)[];
}

/** Headings, paragraphs, lists and tables, and then the footnotes and comments. */
export async function wordText(buffer: Buffer): Promise<Extracted> {
  const { default: mammoth } = await import('mammoth');
  let text = '';
  const transformDocument = (tree: Tree): Tree => {
    text = new MarkdownWriter(tree).write();
    return { ...tree, children: [] };
  };
  await mammoth.convertToHtml({ buffer }, { transformDocument, externalFileAccess: false });
  return { text };
}

class MarkdownWriter {
  /** Footnotes, endnotes and comments, numbered in the order of their first mention. */
  private readonly notes = new Map<Body, number>();
  /** The last number at each level of the list that is being written. */
  private numbers: number[] = [];

  constructor(private readonly tree: Tree) {}

  write(): string {
    const blocks = [this.all(this.tree.children)];
    for (const [{ body }, number] of this.notes) blocks.push(`\n[^${number}]: ${this.all(body).trim()}\n`);
    const text = blocks
      .join('')
      .replace(/\n{3,}/g, '\n\n')
      .trim();
    return text && `${text}\n`;
  }

  private all(elements: readonly Element[] = []): string {
    return elements.map((element) => this.one(element)).join('');
  }

  private one(element: Element): string {
    const { type, children, value = '', href, altText, commentId } = element;
    switch (type) {
      case 'text':
        return value;
      case 'tab':
        return '\t';
      case 'break':
        return '\n';
      case 'checkbox':
        return element.checked ? '[x]' : '[ ]';
      case 'image':
        return altText ? `[Picture: ${altText}]` : '[Picture]';
      case 'noteReference':
        return this.reference(this.tree.notes.resolve(element));
      case 'commentReference':
        return this.reference(this.tree.comments.find((comment) => comment.commentId === commentId));
      case 'paragraph':
        return this.paragraph(element);
      case 'table':
        return this.table(element);
      default: {
        const text = this.all(children);
        if (href && href !== text) return `[${text}](${href})`;
        return element.isStrikethrough && text ? `~~${text}~~` : text;
      }
    }
  }

  private reference(note: Body | null | undefined): string {
    if (!note) return '';
    if (!this.notes.has(note)) this.notes.set(note, this.notes.size + 1);
    return `[^${this.notes.get(note)}]`;
  }

  private paragraph({ children, styleName, styleId, numbering }: Element): string {
    // Word splits struck text into runs at will.
    const text = this.all(children).replaceAll('~~~~', '').trimEnd();
    if (text === '') return '';
    // A built-in style's name is English in every language of Word, unlike its id.
    const heading = /^(?:heading ?([1-9])|title)$/i.exec(styleName ?? styleId ?? '');
    if (heading ?? !numbering) this.numbers = [];
    if (heading)
      return `\n${'#'.repeat(Math.min(6, Number(heading[1] ?? 1)))} ${text.replaceAll('\n', ' ')}\n\n`;
    if (!numbering) return `\n${text}\n\n`;
    const level = Math.min(8, Math.max(0, Number(numbering.level) || 0));
    const number = (this.numbers[level] ?? 0) + 1;
    this.numbers.length = level;
    this.numbers.push(numbering.isOrdered ? number : 0);
    return `${'   '.repeat(level)}${numbering.isOrdered ? `${number}.` : '-'} ${text}\n`;
  }

  /** A merged cell leaves empty ones beside and below it, so that the columns stay in line. */
  private table({ children: rows = [] }: Element): string {
    const takenUntilRow: number[] = [];
    const lines = rows.map(({ children: cells = [] }, row) => {
      const texts: string[] = [];
      for (const { children, colSpan = 1, rowSpan = 1 } of cells) {
        while ((takenUntilRow[texts.length] ?? 0) > row) texts.push('');
        for (let spanned = 0; spanned < colSpan; spanned++) {
          takenUntilRow[texts.length] = row + rowSpan;
          texts.push(spanned === 0 ? this.all(children).trim() : '');
        }
      }
      return tableRow(texts);
    });
    return `\n${lines.filter(Boolean).join('\n')}\n\n`;
  }
}
