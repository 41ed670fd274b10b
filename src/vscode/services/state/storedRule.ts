import { isRecord } from '../settings/parseConnections';
import { type Check, hasShape, isBoolean, isText, listOf, oneOf, optional } from './shape';

const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) > 0;

export const isUri: Check = (value) => {
  try {
    return typeof value === 'string' && /^\w[\w+.-]*:/.test(decodeURIComponent(value));
  } catch {
    return false;
  }
};

const isScope = anyOf(
  hasShape({ of: oneOf('working', 'staged') }),
  hasShape({ of: oneOf('since'), ref: isText }),
);

const isOrigin = anyOf(
  hasShape({ kind: oneOf('text'), text: isText }),
  hasShape({ kind: oneOf('problems') }),
  hasShape({ kind: oneOf('diff'), folder: isUri, scope: isScope }),
  hasShape({ kind: oneOf('log'), folder: isUri, commits: isCount, since: optional(isText) }),
  hasShape({ kind: oneOf('set'), folder: isUri, name: isText }),
);

const isRange: Check = (value) =>
  Array.isArray(value) && value.length === 2 && value.every(isCount) && Number(value[0]) <= Number(value[1]);

const hasRuleFields = hasShape({
  picked: oneOf(undefined, true),
  state: oneOf(undefined, 'ticked', 'unticked', 'removed'),
  pinned: optional(isBoolean),
  mapOnly: optional(isBoolean),
  // The editor allows by id alone: a line, or all, would let a later secret through.
  allowedSecrets: optional(listOf(isText)),
  lines: optional(listOf(isRange)),
  cap: optional(isCount),
  origin: optional(isOrigin),
  sets: oneOf(undefined),
});

export const isRule: Check = (value) => isRecord(value) && hasRuleFields(value);

function anyOf(...checks: readonly Check[]): Check {
  return (value) => checks.some((check) => check(value));
}
