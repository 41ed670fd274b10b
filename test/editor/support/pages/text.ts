export type Name = string | RegExp;

/** Playwright matches a string anywhere in a text; a name has to be all of it. */
export function exactly(name: Name) {
  if (typeof name !== 'string') return name;
  return new RegExp(`^\\s*${name.replace(/[.*+?^${}()|[\]\\]/g, '\\$&')}\\s*$`);
}
