import { childUri, parentUri } from '../model/uris';

/** `working`: all that is not committed. `since`: that too, from where the branch left `ref`. */
export type GitScope = { readonly of: 'working' | 'staged' } | { readonly of: 'since'; readonly ref: string };

/** Where the text of a pick comes from when it is no file. `folder` is the URI of a folder of the workspace. */
export type Origin =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'problems' }
  | { readonly kind: 'diff'; readonly folder: string; readonly scope: GitScope }
  | { readonly kind: 'log'; readonly folder: string; readonly commits: number; readonly since?: string }
  | { readonly kind: 'set'; readonly folder: string; readonly name: string };

export const PROBLEMS_LABEL = 'Problems';

const TOP = 'context-fit-item:/';

/** The place of such a pick in a selection. The tree shows `label`, and the pack shows it in brackets. */
export function originUri(label: string): string {
  return childUri(TOP, label.replaceAll('/', ':'));
}

/** Also true of what lies below such a pick, as one file's part of a diff does. */
export function isOriginUri(uri: string): boolean {
  return uri.startsWith(TOP);
}

/** True of such a pick itself, but not of what lies below it. */
export function isOriginPick(uri: string): boolean {
  return parentUri(uri) === TOP;
}
