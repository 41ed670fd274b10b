import type { DocumentFormat, ReadNotes } from '../../../engine/model/report';
import type { Skip } from '../../platform/fileSystem';

const EXTENSIONS: readonly (readonly [RegExp, DocumentFormat])[] = [
  [/\.pdf$/i, 'PDF'],
  [/\.doc[xm]$/i, 'Word'],
  [/\.xls[xm]$/i, 'Excel'],
];

/** By the file's name or URI. */
export function documentFormatOf(name: string): DocumentFormat | undefined {
  return EXTENSIONS.find(([extension]) => extension.test(name))?.[1];
}

/** A document's text, as Markdown. */
export interface Extracted extends Pick<ReadNotes, 'notExtracted'> {
  readonly text: string;
}

export function unreadable(detail: string): Skip {
  return { reason: 'unreadable', detail };
}

export const PASSWORD_PROTECTED = unreadable('it is encrypted: save a copy without a password');
export const OLD_FORMAT = 'the format of Office 97-2003: save it as .docx or .xlsx';
