/** Caches a result for as long as its argument lives. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as V;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** Caches a few results for each owner, by a key that holds all else that they depend on. */
export function recentResults<V>(most: number): (owner: object, key: string, compute: () => V) => V {
  const known = new WeakMap<object, readonly { readonly key: string; readonly result: V }[]>();
  return (owner, key, compute) => {
    const results = known.get(owner) ?? [];
    const found = results.find((one) => one.key === key);
    if (found) return found.result;
    const result = compute();
    known.set(owner, [{ key, result }].concat(results.slice(0, most - 1)));
    return result;
  };
}

export function once<V>(compute: () => V): () => V {
  let result: { value: V } | undefined;
  return () => (result ??= { value: compute() }).value;
}
