import { isLicenceFile, type FileRole, roleOf } from '../languages/roles';
import type { LineRange } from '../model/ranges';
import { type CacheSlot, Document, type DocumentKind } from './document';

/** A document as one pack takes it: under a path, and with what the user chose about it. */
export interface Item extends ItemChoices {
  readonly document: Document;
  /** The name in the pack: relative and `/`-separated. */
  readonly path: string;
  /** The document's, and what the path says. Kept here because every fit reads them for every item. */
  readonly kind: DocumentKind | undefined;
  readonly role: FileRole;
  readonly depth: number;
  readonly isEmptyOrLicence: boolean;
  /** A picture written as text that was not picked by name. */
  readonly isAsset: boolean;
}

export interface ItemChoices {
  readonly pinned?: boolean;
  /** Only its outline in the map is wanted. A pin wins over this. */
  readonly mapOnly?: boolean;
  /** Chosen by name, not met inside a folder. */
  readonly picked?: boolean;
  /** Only these lines are wanted: in order, and maybe beyond the end of the text. */
  readonly lines?: readonly LineRange[];
  /** The caps on the file and on the folders that hold it, innermost first. */
  readonly caps?: readonly Cap[];
  /** The saved sets that it is taxed within, by URI and outermost first. */
  readonly sets?: readonly string[];
}

/** All the items that share a cap's `uri` together keep at most `tokens`, in the model's tokens. */
export interface Cap {
  readonly uri: string;
  readonly tokens: number;
}

/** One for the live view, and one for a tool call beside it. */
const ITEMS: CacheSlot<Item> = { size: 2, isLasting: true };

/** Items never change, and equal arguments give the same one, so a refit tells what changed by comparing items. */
export function itemOf(document: Document, path: string, choices: ItemChoices = {}, findRole = roleOf): Item {
  const { pinned, mapOnly, picked, lines, caps, sets } = choices;
  const isPlain = !(pinned || mapOnly || lines || caps || sets);
  const key = isPlain
    ? picked
      ? `\0${path}`
      : path
    : `\0\0${JSON.stringify([path, pinned, mapOnly, picked, lines, caps, sets])}`;
  return document.cached(ITEMS, key, () => {
    const item = {
      document,
      path,
      kind: document.kind,
      role: findRole(path),
      depth: depthOf(path),
      isEmptyOrLicence: document.length === 0 || isLicenceFile(path),
      isAsset: document.language.isAsset === true && !picked,
      picked,
    };
    return isPlain ? item : Object.assign(item, { pinned, mapOnly, lines, caps, sets });
  });
}

function depthOf(path: string): number {
  let depth = 1;
  for (let at = path.indexOf('/'); at !== -1; at = path.indexOf('/', at + 1)) depth++;
  return depth;
}

/** Source in a programming language, and not markup or a style sheet. */
export function isProgramSource({ role, document: { language } }: Item): boolean {
  return (
    role === 'source' && (language.syntax?.family !== 'plain' || language.syntax.definition !== undefined)
  );
}
