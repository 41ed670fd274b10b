// A large selection as one short string. The editor serialises all that an extension stores at every save, and does
// it on the extension host's thread, where 50,000 objects take too long.
import { setImmediate } from 'node:timers/promises';
import { memoize } from '../../../engine/model/memoize';
import { changesBetween, ruledUris } from '../../../engine/selection/picks';
import type { Rule, Selection } from '../../../engine/selection/selection';

const RULES_PER_SLICE = 2_000;
const MAX_APPENDED_RULES = 500;

/** Keep one for a series of saves. A later line overrules an earlier one, so a tick only adds a line to the last text. */
export class SelectionPacker {
  private last?: { readonly selection: Selection; readonly text: string; readonly appended: number };

  async pack(selection: Selection): Promise<string> {
    const { last } = this;
    const before = last?.selection;
    const changes =
      selection === before ? new Map<string, Rule>() : before && changesBetween(before, selection);
    const canAppend =
      last &&
      changes &&
      last.appended + changes.size <= MAX_APPENDED_RULES &&
      [...changes.values()].every(Boolean);
    const text = canAppend
      ? last.text + (await linesOf(selection, [...changes.keys()]))
      : await linesOf(selection, ruledUris(selection));
    this.last = { selection, text, appended: canAppend ? last.appended + changes.size : 0 };
    return text;
  }

  forget(): void {
    this.last = undefined;
  }
}

/** One line for each rule: how much of the URI above it shares, the rest, and the rule unless it is the same. */
async function linesOf(selection: Selection, uris: readonly string[]): Promise<string> {
  const slices: string[] = [];
  const jsonOf = memoize((rule: Rule | undefined) => JSON.stringify(rule));
  let [above, ruleAbove] = ['', ''];
  for (let start = 0; start < uris.length; start += RULES_PER_SLICE) {
    await setImmediate();
    const lines = uris.slice(start, start + RULES_PER_SLICE).map((uri) => {
      const rule = jsonOf(selection[uri]);
      let shared = 0;
      while (shared < uri.length && uri.charCodeAt(shared) === above.charCodeAt(shared)) shared++;
      const line = `${shared}\t${uri.slice(shared)}\t${rule === ruleAbove ? '' : rule}\n`;
      above = uri;
      ruleAbove = rule;
      return line;
    });
    slices.push(lines.join(''));
  }
  return slices.join('');
}

/** Not yet validated. Undefined if the text is damaged. */
export function unpackSelection(packed: string): unknown {
  const rules: Record<string, unknown> = {};
  let uri = '';
  let rule: unknown;
  try {
    for (const line of packed.split('\n').slice(0, -1)) {
      const [shared, rest = '', json = ''] = line.split('\t');
      uri = uri.slice(0, Number(shared)) + rest;
      rules[uri] = rule = json === '' ? rule : JSON.parse(json);
    }
  } catch {
    return undefined;
  }
  return rules;
}
