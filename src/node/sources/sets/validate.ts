// The checks of media/sets.schema.json. Unknown keys are allowed everywhere.
import type { JSONPath } from 'jsonc-parser';
import { MEMBER_KINDS, nameProblem, pathProblem, SETS_VERSION } from '../../../engine/sets/savedSet';

export interface Flaw {
  readonly at: JSONPath;
  readonly message: string;
}

type Check = (value: unknown, at: JSONPath) => Flaw | undefined;
type Fields = Readonly<Record<string, Check>>;

const LINES = /^[1-9]\d{0,8}(-[1-9]\d{0,8})?(, ?[1-9]\d{0,8}(-[1-9]\d{0,8})?)*$/;

const text = must('a string', (value) => typeof value === 'string');
const flag = must('true or false', (value) => typeof value === 'boolean');
const count = must('a whole number above 0', (value) => Number.isSafeInteger(value) && Number(value) > 0);
const path = textWithout((value) => {
  const problem = pathProblem(value);
  return problem && `The path ${JSON.stringify(value)} ${problem}`;
});

const CHOICES: Fields = { ticked: flag, pinned: flag, mapOnly: flag, cap: count };

const memberFields = object({
  ...CHOICES,
  path,
  lines: must('ranges such as "10-40, 55"', (value) => typeof value === 'string' && LINES.test(value)),
  set: textWithout(nameProblem),
  diff: must('"working", "staged" or "branch"', (value) =>
    ['working', 'staged', 'branch'].some((scope) => scope === value),
  ),
  log: count,
  since: must(
    'a git ref that does not start with "-"',
    (value) => typeof value === 'string' && /^[^-]/.test(value),
  ),
  problems: must('true', (value) => value === true),
});

const member: Check = (value, at) => {
  if (typeof value === 'string') return path(value, at);
  if (!isObject(value) || MEMBER_KINDS.filter((kind) => kind in value).length !== 1) {
    return { at, message: `An entry is a path, or an object with exactly one of ${MEMBER_KINDS.join(', ')}` };
  }
  if (value.diff === 'branch' && !('since' in value)) return { at, message: '"since" is missing' };
  return memberFields(value, at);
};

const savedSet = object(
  {
    task: text,
    prompts: list(text),
    mapOnly: flag,
    include: list(member),
    exclude: list(path),
    adjust: list(object({ path, ...CHOICES }, 'path')),
  },
  'include',
);

const sets: Check = (value, at) => {
  if (!isObject(value)) return { at, message: '"sets" must be an object, with each set under its name' };
  return first(Object.keys(value), (name) => {
    const message = nameProblem(name);
    return message === undefined ? undefined : { at: [...at, name], message };
  });
};

const version: Check = (value, at) =>
  typeof value === 'number' && value > SETS_VERSION
    ? { at, message: `Version ${value} is from a newer Context Fit. Update to use these sets` }
    : must(String(SETS_VERSION), () => value === SETS_VERSION)(value, at);

/** The first thing that is wrong inside one set. */
export function flawInSet(name: string, set: unknown): Flaw | undefined {
  return savedSet(set, ['sets', name]);
}

/** The first thing that is wrong with a file's content, outside its sets. */
export function flawIn(content: unknown): Flaw | undefined {
  return object({ version, sets }, 'version')(content, []);
}

function object(fields: Fields, required?: string): Check {
  return (value, at) => {
    if (!isObject(value)) return { at, message: `${subject(at)} must be an object` };
    if (required !== undefined && !(required in value)) return { at, message: `"${required}" is missing` };
    return first(Object.entries(fields), ([key, check]) =>
      key in value ? check(value[key], [...at, key]) : undefined,
    );
  };
}

function list(check: Check): Check {
  return (value, at) =>
    Array.isArray(value)
      ? first(value.entries(), ([index, item]) => check(item, [...at, index]))
      : { at, message: `${subject(at)} must be a list` };
}

function textWithout(problemOf: (value: string) => string | undefined): Check {
  return (value, at) => {
    if (typeof value !== 'string') return text(value, at);
    const message = problemOf(value);
    return message === undefined ? undefined : { at, message };
  };
}

function must(what: string, holds: (value: unknown) => boolean): Check {
  return (value, at) => (holds(value) ? undefined : { at, message: `${subject(at)} must be ${what}` });
}

function subject(at: JSONPath): string {
  const key = at.at(-1);
  if (key === undefined) return 'The content';
  return typeof key === 'string' ? JSON.stringify(key) : 'This entry';
}

function first<T>(items: Iterable<T>, check: (item: T) => Flaw | undefined): Flaw | undefined {
  for (const item of items) {
    const flaw = check(item);
    if (flaw) return flaw;
  }
  return undefined;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
