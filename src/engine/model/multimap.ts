/** Adds a value to the list under a key. */
export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** So many lists can be passed to a function at once. */
const MAX_ARGUMENTS = 10_000;

/** Like `flat`, which is slow and leaves much garbage for 50,000 entries. One list alone is not copied. */
export function joinLists<T>(lists: readonly (readonly T[])[]): readonly T[] {
  if (lists.length === 1) return lists[0] ?? [];
  let all: T[] = [];
  for (let at = 0; at < lists.length; at += MAX_ARGUMENTS)
    all = all.concat(...lists.slice(at, at + MAX_ARGUMENTS));
  return all;
}
