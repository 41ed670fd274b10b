/* eslint-disable no-control-regex -- These patterns match control characters. */
import { changeInBatches } from '../text/lines';

/** String sequences such as titles and links (OSC); colours and cursor moves (CSI); two-character escapes. */
const ESCAPE_CODE =
  /(?:\x1b[\]PX^_]|\x9d)[^\x07\x1b\x9c\n]*(?:\x07|\x1b\\|\x9c)?|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;
const TO_FIRST_COLUMN = /\x1b\[[01]?G/g;
const OTHER_CONTROL = /[\x00-\x07\x0b\x0c\x0e-\x1f\x7f]/g;

/** A command's output without terminal codes, and with each progress line in its last state. */
export function plainLog(text: string): string {
  return changeInBatches(text, /\n/g, plainLines);
}

function plainLines(text: string): string {
  return text
    .replace(TO_FIRST_COLUMN, '\r')
    .replace(ESCAPE_CODE, '')
    .replace(OTHER_CONTROL, '')
    .split('\n')
    .map((line) => withoutBackspaces(line.split('\r').findLast((state) => /\S/.test(state)) ?? ''))
    .join('\n');
}

function withoutBackspaces(line: string): string {
  if (!line.includes('\b')) return line;
  const kept: string[] = [];
  for (const character of line) {
    if (character === '\b') kept.pop();
    else kept.push(character);
  }
  return kept.join('');
}
