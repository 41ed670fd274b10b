import { grouped, plural } from '../../../engine/model/numbers';
import type { Skip } from '../../platform/fileSystem';
import { type Extracted, PASSWORD_PROTECTED, unreadable } from './formats';

/** What PDF.js says of a form's field or a note, among much else. */
interface Annotation {
  readonly fieldName?: string;
  readonly fieldValue?: unknown;
  readonly subtype?: string;
  readonly contentsObj?: { readonly str: string };
}

const NO_CHARACTER_MAP = 'text in a Chinese, Japanese or Korean font without its own character map';

/** Each page under a heading, with what was filled in and noted on it. */
export async function pdfText(data: Uint8Array): Promise<Extracted | Skip> {
  const { getDocument } = await import('unpdf/pdfjs');
  const gaps = new Set<string>();
  // PDF.js drops the text of a font whose character map it cannot get, and only this request tells.
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }): Promise<never> {
      if (kind === 'cMapUrl') gaps.add(NO_CHARACTER_MAP);
      return Promise.reject(new Error('Not shipped.'));
    }
  }
  const options = { data, BinaryDataFactory, useWorkerFetch: false, isEvalSupported: false, verbosity: 0 };
  const pdf = await getDocument({ ...options, useSystemFonts: true }).promise.catch((error: unknown) => {
    if (error instanceof Error && error.name === 'PasswordException') return undefined;
    throw error;
  });
  if (!pdf) return PASSWORD_PROTECTED;

  const textOf = async (number: number): Promise<string> => {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    const body = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
    const added = new Set(((await page.getAnnotations()) as Annotation[]).flatMap(annotationLines));
    page.cleanup();
    return [body.trim(), [...added].join('\n')].filter(Boolean).join('\n\n');
  };
  const pages: (string | undefined)[] = [];
  for (let number = 1; number <= pdf.numPages; number++)
    pages.push(await textOf(number).catch(() => undefined));

  if (!pages.some(Boolean)) {
    if (gaps.size > 0) return unreadable(`it has only ${NO_CHARACTER_MAP}`);
    return unreadable(pages.includes('') ? 'it has no text: a scan needs OCR first' : 'it is damaged');
  }
  const empty = pages.filter((page) => page === '').length;
  const damaged = pages.filter((page) => page === undefined).length;
  if (empty > 0) gaps.add(`${grouped(empty)} of ${plural(pages.length, 'page')}: blank or scanned`);
  if (damaged > 0) gaps.add(plural(damaged, 'damaged page'));
  const sections = pages.map(
    (page = '[This page is damaged.]', index) =>
      `# Page ${index + 1}\n\n${page || '[This page has no text.]'}\n`,
  );
  return { text: sections.join('\n'), ...(gaps.size > 0 && { notExtracted: [...gaps].join('; ') }) };
}

function annotationLines({ fieldName, fieldValue, subtype, contentsObj }: Annotation): string[] {
  if (fieldName) {
    const values = [fieldValue].flat().filter((value) => typeof value === 'string' && value !== '');
    return values.length > 0 ? [`${fieldName}: ${values.join(', ')}`] : [];
  }
  // A pop-up repeats the note that it belongs to.
  return contentsObj?.str && subtype !== 'Popup' && subtype !== 'Link' ? [`Note: ${contentsObj.str}`] : [];
}
