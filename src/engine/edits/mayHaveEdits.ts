import { parseAnswer } from './parse/answer';

/** Whether to offer Apply on an answer. It knows no files, so only applying tells what the edits come to. */
export function mayHaveEdits(answer: string): boolean {
  return parseAnswer(answer, () => false).edits.length > 0;
}
