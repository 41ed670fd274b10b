// What the editor and the command line both say about an answer.
import { plural } from '../model/numbers';

export const ALREADY_APPLIED = 'Nothing was changed: the files are as the answer has them already.';

export function noEditsFound(examples: number): string {
  const forms = 'search/replace blocks, a diff, a patch, or a file under its path';
  return `The answer has no edits: no ${forms}. ${describeExamples(examples)}`.trimEnd();
}

export function describeExamples(count: number): string {
  return count === 0
    ? ''
    : `${plural(count, 'code block')} without a clear file or place ${count === 1 ? 'was' : 'were'} passed over.`;
}
