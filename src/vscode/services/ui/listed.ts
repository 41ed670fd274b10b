import { grouped } from '../../../engine/model/numbers';

const MOST_NAMED = 5;

/** "a.ts, b.ts and 3 more". */
export function listed(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? [`${grouped(names.length - MOST_NAMED)} more`] : [];
  return new Intl.ListFormat('en-GB').format([...names.slice(0, MOST_NAMED), ...more]);
}
