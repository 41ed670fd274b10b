import type { ReadNotes } from '../pack/report';

/** Text with `\n` line ends. Whatever is worked out from it is cached by this object's identity. */
export interface Source {
  readonly text: string;
}

export interface TextItem {
  readonly uri: string;
  /** The name in the pack: relative and `/`-separated. */
  readonly path: string;
  readonly source: Source;
  readonly notes?: ReadNotes;
  readonly pinned?: boolean;
  /** Only its outline in the map is wanted. A pin wins over this. */
  readonly mapOnly?: boolean;
  /** Chosen by name, not met inside a folder. */
  readonly picked?: boolean;
}

/** Items that are taxed as one. */
export interface ItemGroup {
  readonly uri: string;
  readonly members: readonly Item[];
}

export type Item = TextItem | ItemGroup;

export function textItemsOf(items: readonly Item[]): TextItem[] {
  return items.flatMap((item) => ('members' in item ? textItemsOf(item.members) : item));
}
