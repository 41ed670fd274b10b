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
  const resultsOf = memoize<object, Map<string, V>>(() => new Map());
  return (owner, key, compute) => {
    const results = resultsOf(owner);
    if (results.has(key)) return results.get(key) as V;
    const result = compute();
    if (results.size >= most) results.delete(results.keys().next().value ?? '');
    results.set(key, result);
    return result;
  };
}

export function once<V>(compute: () => V): () => V {
  let result: { value: V } | undefined;
  return () => (result ??= { value: compute() }).value;
}
