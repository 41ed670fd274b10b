/** Ends a tool's result that has a further page, and gives the arguments for it. */
export const MARKER = /\[[^\n[]*Repeat this call with ([^\n]*)\.\]$/;

/** Calls a tool again with the arguments in each page's marker, until a page has none. */
export async function allPages(call: (input: object) => string | Promise<string>, input: object = {}) {
  const pages: string[] = [];
  for (let next = input; pages.length < 5_000;) {
    const page = await call(next);
    pages.push(page);
    const advice = MARKER.exec(page)?.[1];
    if (advice === undefined) return pages;
    const changes = [...advice.matchAll(/(\w+)=(\d+)/g)].map(([, key, value]) => [key, Number(value)]);
    next = { ...next, ...Object.fromEntries(changes) };
  }
  throw new Error('The pages never end.');
}
