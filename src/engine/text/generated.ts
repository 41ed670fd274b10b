import { sum } from '../model/numbers';
import { dataUriPayloads } from './dataUris';

const HEADER_LENGTH = 1_500;
const COMMENT = /^\s*(?:\/\/|\/\*|\*|#(?!#)|--|<!--|;|%)/;
const GENERATED_TAG = /^\W*(?:@generated\b|<?auto-generated\s*\/?>)/m;
const SAYS_GENERATED =
  /(?:^\W*|[.:!-] +)(?:(?:this )?(?:file|code) (?:is |was |has been )?)?(?:auto-?|automatically )?generated\b/im;
const SAYS_DO_NOT_EDIT = /\bdo not (?:edit|modify)\b/i;
/** There `#` and `*` start headings and lists, and a notebook's first cell says nothing of the others. */
const PROSE_NAME = /\.(mdx?|markdown|rst|txt|ipynb)$/i;

const BUNDLE_NAME = /\.([cm]?js|css)$/;
const MIN_BUNDLE_LENGTH = 5_000;
const MINIFIED_LINE_LENGTH = 500;

/** Whether the comments that open the file say so. A mention further down, as in a generator, is no sign. */
export function isGenerated(name: string, text: string): boolean {
  if (PROSE_NAME.test(name) && !text.startsWith('<!--')) return false;
  const start = text.slice(0, HEADER_LENGTH);
  if (!/generated/i.test(start)) return false;
  const lines = start.split('\n');
  const firstCode = lines.findIndex((line) => line.trim() !== '' && !COMMENT.test(line));
  const header = lines.slice(0, firstCode < 0 ? undefined : firstCode).join('\n');
  return GENERATED_TAG.test(header) || (SAYS_DO_NOT_EDIT.test(header) && SAYS_GENERATED.test(header));
}

/** Only scripts and style sheets: long lines of data or prose are the author's own. */
export function isMinified(name: string, text: string): boolean {
  if (text.length < MIN_BUNDLE_LENGTH || !BUNDLE_NAME.test(name)) return false;
  const length = text.length - sum(dataUriPayloads(text).map(({ start, end }) => end - start));
  const maxLines = Math.ceil(length / MINIFIED_LINE_LENGTH);
  return length >= MIN_BUNDLE_LENGTH && text.split('\n', maxLines).length < maxLines;
}

/** The few lines that git stores in place of a file in Git LFS. */
export function isLfsPointer(text: string): boolean {
  return (
    text.length < 1024 && /^version https:\/\/git-lfs\.github\.com\/spec\/v1\n(.+\n)*oid sha256:/.test(text)
  );
}
