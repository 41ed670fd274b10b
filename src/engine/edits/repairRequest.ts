import { codeFence, safeName } from '../render/layout';

export interface RefusedEdit {
  /** '' if the answer names no file. */
  readonly path: string;
  readonly reason: string;
  /** The file's nearest lines, redacted. Empty for a file that the user keeps from the model. */
  readonly near: readonly { readonly line: number; readonly lines: readonly string[] }[];
}

/** A message that asks the model for the refused edits again. `made` has the paths of those that were applied. */
export function repairRequest(refused: readonly RefusedEdit[], made: readonly string[]): string {
  const others = made.length > 0 ? ` Do not repeat those to ${made.map(safeName).join(', ')}.` : '';
  const opening =
    'Your edits to the files below could not be applied, so these files are unchanged. Send all the edits to them again, ' +
    `as search/replace blocks whose search copies enough of the real lines to match in one place.${others}`;
  const files = refused.map((edit) => {
    const quotes = edit.near.map(({ line, lines }) => {
      const text = lines.join('\n');
      const fence = codeFence({ text });
      return `From line ${line}, the file has:\n${fence}\n${text}\n${fence}`;
    });
    return [describeRefusal(edit), ...quotes].join('\n');
  });
  return `${[opening, ...files].join('\n\n')}\n`;
}

export function describeRefusal({ path, reason }: RefusedEdit): string {
  return path === '' ? reason : `${safeName(path)}: ${reason}`;
}
