// A large selection as one short string. The editor serialises all that an extension stores at every save, and does
// it on the extension host's thread, where 50,000 objects take too long.
import { setImmediate } from 'node:timers/promises';
import { memoize } from '../../../engine/model/memoize';
import { ruledUris } from '../../../engine/selection/picks';
import type { Rule, Selection } from '../../../engine/selection/selection';

const RULES_PER_SLICE = 2_000;

/** One line for each rule: how much of the URI above it shares, the rest, and the rule unless it is the same. */
export async function packSelection(selection: Selection): Promise<string> {
  const uris = ruledUris(selection);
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
