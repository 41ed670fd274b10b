import { childUri, parentUri } from '../model/uris';

/** Where the text of a pick comes from when it is no file or folder. Plain JSON, since it is stored. */
export interface Origin {
  /** Names its source in src/node/sources, which defines the other fields. */
  readonly kind: string;
  /** The URI of the workspace folder that the text depends on, if any. The editor watches it. */
  readonly folder?: string;
  readonly [field: string]: unknown;
}

/** A pick that is no file or folder, before it joins a selection. The tree and the pack show the label. */
export interface LabelledOrigin<O extends Origin = Origin> {
  readonly label: string;
  readonly origin: O;
}

const ROOT = 'context-fit-item:/';

/** The URI under which a selection holds such a pick. */
export function originUri(label: string): string {
  return childUri(ROOT, label.replaceAll('/', ':'));
}

/** Also true of what lies below such a pick, as one file's part of a diff does. */
export function isOriginUri(uri: string): boolean {
  return uri.startsWith(ROOT);
}

/** True of such a pick itself, but not of what lies below it. */
export function isOriginPick(uri: string): boolean {
  return parentUri(uri) === ROOT;
}

/** How the labels of a range of commits start: of its diff, and of its files as they were then. */
export const RANGE_LABELS = { diff: 'diff of ', files: 'files after ' };

/** For one file's part of the diff of a range of commits: the URI of that file as it was then. */
export function fileAfterDiff(uri: string): string | undefined {
  const start = originUri(RANGE_LABELS.diff);
  if (!uri.startsWith(start)) return undefined;
  return originUri(RANGE_LABELS.files) + uri.slice(start.length).replace(/\.diff$/, '');
}

/** Whether this is a file as a range of commits left it. */
export function isPastFile(uri: string): boolean {
  return uri.startsWith(originUri(RANGE_LABELS.files));
}
