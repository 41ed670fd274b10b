import { plainFrames } from '../citations/plainFrames';

/** What a line of a task is. `template` is what a bug report's form asks for: headings, check boxes, versions. */
export type Field = 'title' | 'prose' | 'code' | 'trace' | 'template';

export interface TaskLine {
  readonly text: string;
  readonly field: Field;
}

/** Of a longer task, such as a pasted log, the start and the end are read. */
const MAX_TASK_LENGTH = 16_000;

const WEB_ADDRESS = /https?:\/\/(?!localhost|127\.)[^\s)>\]]+/gi;
const LINK_TO_FILE = /\/(?:blob|blame)\/[^/]+\/([^#?]+)(?:[^#]*#L(\d+))?/;
const QUALIFIED_NAME = /^[A-Za-z]\w*(?:[._]\w+)+$/;
const NOISE =
  /^(?:[\w-]{1,30}-by|change-id|pull-request):.*|#\d+|(?<![\w=])(?=[a-f]{0,39}\d)[\da-f]{7,40}\b|^<!--(?:(?!<!--)[^])*?-->/gim;

const FENCE = /^\s*(?:```|~~~)(?!.*```)/;
const FRAME = /^\s*(?:File [\S"]|at \S|#\d+ |-+> ?\d|\d+: \S+::)|\.\w{1,4}(?::\d+|\(\d+[,)]| in [\w<])/;
const ERROR_MESSAGE = /^\W{0,3}\s*(?:[\w.]+(?:Error|Exception|Warning)|error(?:\[\w+\])?|panic): /;
const CODE = /^(?:\t| {4}|>>>|\$ |In \[|(?:from [\w.]+ )?import |(?:def|class) \w+[(:]|[\w.]+ = )|[;{}]\s*$/;
const TEMPLATE =
  /^\s*(?:#{2,6} .{0,60}|\*\*[^*]{0,80}\*\*:?|[-*] \[[ xX]\].*|Description|[-*\s]*[\w ./()*-]{1,40}(?::|==)[*\s]*(?:v?\d+\.\d.*|None))\s*$/;

/** The lines of a task, without what says nothing about the code: addresses, hashes, a form's hidden comments. */
export function taskLines(task: string): TaskLine[] {
  const text = shortened(plainFrames(task)).replace(WEB_ADDRESS, codeInAddress).replace(NOISE, ' ');
  let inFence = false;
  let last: TaskLine | undefined;
  return text
    .trim()
    .split('\n')
    .map((line, index) => {
      if (FENCE.test(line)) inFence = !inFence;
      // Python prints each frame's statement below it.
      const isStatement = last?.field === 'trace' && /^\s*File "/.test(last.text);
      return (last = {
        text: line,
        field: index === 0 ? 'title' : isStatement ? 'trace' : fieldOf(line, inFence),
      });
    });
}

function fieldOf(line: string, inFence: boolean): Field {
  if (FENCE.test(line) || TEMPLATE.test(line)) return 'template';
  if (FRAME.test(line) && (inFence || line.split(/\s[a-z]+(?=\s)/).length < 5)) return 'trace';
  if (ERROR_MESSAGE.test(line)) return 'prose';
  return inFence || CODE.test(line) ? 'code' : 'prose';
}

/** A link to a file on a code host becomes `path:line`, and one to a page of an API's reference becomes its name. */
function codeInAddress(address: string): string {
  const [, path, line] = LINK_TO_FILE.exec(address) ?? [];
  if (path) return ` ${path}${line ? `:${line}` : ''} `;
  const last =
    address
      .replace(/\.html?$/, '')
      .split(/[/#]/)
      .slice(3)
      .at(-1) ?? '';
  return QUALIFIED_NAME.test(last) ? ` ${last} ` : ' ';
}

function shortened(task: string): string {
  const half = MAX_TASK_LENGTH / 2;
  return task.length > MAX_TASK_LENGTH ? `${task.slice(0, half)}\n${task.slice(-half)}` : task;
}
