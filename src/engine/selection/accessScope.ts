import { parentUri } from '../model/uris';
import { isOriginUri } from './origin';
import { choiceFor, isCovered, type Rule, type Selection } from './selection';

/**
 * What tools may read: the roots and the user's picks, less what the user unticked or removed. Pins and allowed
 * secrets are choices for the user's own pack, and do not carry over.
 */
export function accessScopeOf(selection: Selection, roots: readonly string[]): Selection {
  const rules: Record<string, Rule> = {};
  for (const [uri, { picked, state }] of Object.entries(selection)) {
    if (!isOriginUri(uri)) rules[uri] = { picked, state };
  }
  for (const uri of roots) rules[uri] = { ...rules[uri], picked: true };
  return rules;
}

export function isLeftOut(selection: Selection, uri: string): boolean {
  return (choiceFor(selection, uri, 'state') ?? 'ticked') !== 'ticked';
}

/** The outermost files and folders below `folders` that the user unticked or removed. */
export function leftOutBelow(selection: Selection, folders: readonly string[]): string[] {
  const places = new Set(folders);
  return Object.keys(selection).filter((uri) => {
    if ((selection[uri]?.state ?? 'ticked') === 'ticked') return false;
    const parent = parentUri(uri);
    return parent !== undefined && isCovered(parent, places) && !isLeftOut(selection, parent);
  });
}

/** What the user ticked, unticked, removed and allowed, without any pick. */
export function onlyAccessRules(selection: Selection): Selection {
  return Object.fromEntries(
    Object.entries(selection).flatMap(([uri, { state, allowedSecrets }]) =>
      (state ?? allowedSecrets) && !isOriginUri(uri) ? [[uri, { state, allowedSecrets }]] : [],
    ),
  );
}
