// A large selection as one short string. The editor serialises all that an extension stores at every save, and does
// it on the extension host's thread, where 50,000 objects take too long.
import { setImmediate } from 'node:timers/promises';
import { memoize } from '../../../engine/model/memoize';
import { changesBetween, ruledUris } from '../../../engine/selection/picks';
import type { Rule, Selection } from '../../../engine/selection/selection';

const RULES_PER_SLICE = 2_000;
const MAX_APPENDED_RULES = 500;

interface Packed {
  readonly selection: Selection;
  readonly text: string;
  /** The lines that were added since the text was last written whole. */
  readonly appended: number;
}

/** Keep one for a series of saves. A later line overrules an earlier one, so a tick only adds a line to the last text. */
export class SelectionPacker {
  private last?: Packed;

  async pack(selection: Selection): Promise<string> {
    const { last } = this;
    const uris = last && urisToAppend(last, selection);
    this.last = uris
      ? {
          selection,
          text: last.text + (await linesOf(selection, uris)),
          appended: last.appended + uris.length,
        }
      : { selection, text: await linesOf(selection, ruledUris(selection)), appended: 0 };
    return this.last.text;
  }

  forget(): void {
    this.last = undefined;
  }
}

/** Undefined if the text must be written whole, as when a rule has gone, which no line can say. */
function urisToAppend(last: Packed, selection: Selection): string[] | undefined {
  if (selection === last.selection) return [];
  const changes = changesBetween(last.selection, selection);
  if (!changes || last.appended + changes.size > MAX_APPENDED_RULES) return undefined;
  return [...changes.values()].every(Boolean) ? [...changes.keys()] : undefined;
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
