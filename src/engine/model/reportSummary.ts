import { grouped, plural } from './numbers';
import type { EncodingDoubt, FileStatus, Report, SkipReason } from './report';

export interface Totals extends Record<FileStatus, number> {
  /** Files that the user set to Map Only. They count under no status. */
  readonly mapOnly: number;
  /** Files that are kept in part because the user chose lines or set a cap. They count under no status. */
  readonly asAsked: number;
}

export const SKIP_EXPLANATIONS: Record<SkipReason, string> = {
  binary: 'binary file',
  ignored: 'ignored by git',
  excluded: 'excluded',
  'lock-file': 'lock file',
  'source-map': 'source map',
  minified: 'minified',
  generated: 'generated',
  dependencies: 'dependencies',
  'key-file': 'key file',
  'earlier-pack': 'an earlier pack',
  'lfs-pointer': 'Git LFS pointer',
  'too-large': 'too large',
  missing: 'no longer exists',
  'no-changes': 'no changes',
  unreadable: 'cannot be read',
  'special-file': 'not a regular file',
  'broken-link': 'broken link',
  'link-loop': 'link loop',
  'link-duplicate': 'link to a folder that is already included',
  'link-outside': 'link leads out of the workspace',
};

export const DOUBT_EXPLANATIONS: Record<EncodingDoubt, string> = {
  'not-utf-8': 'guessed: not valid UTF-8',
  'no-byte-order-mark': 'guessed: no byte order mark',
  'valid-utf-8': 'as stated, but it looks like UTF-8',
};

/** What keeps a file out only when it is met inside a folder: picking it by name includes it anyway. */
export const OVERRULED_BY_PICKING: ReadonlySet<SkipReason> = new Set<SkipReason>([
  'ignored',
  'excluded',
  'lock-file',
  'source-map',
  'minified',
  'generated',
  'dependencies',
  'key-file',
  'earlier-pack',
  'lfs-pointer',
  'link-duplicate',
  'link-outside',
]);

export function totalsOf(report: Report): Totals {
  const totals = { whole: 0, cut: 0, listed: 0, folded: 0, mapOnly: 0, asAsked: 0 };
  for (const file of report.files) {
    totals[file.mapOnly ? 'mapOnly' : file.asAsked ? 'asAsked' : file.status]++;
  }
  return totals;
}

/** "12 files: 9 whole, 2 cut, 1 only listed". */
export function describeFiles(report: Report): string {
  const { whole, cut, listed, folded, mapOnly, asAsked } = totalsOf(report);
  const files = plural(report.files.length, 'file');
  if (whole === report.files.length) return `${files}, none cut`;
  if (mapOnly === report.files.length) return `${files}, map only`;
  const parts = [`${grouped(whole)} whole`];
  if (asAsked > 0) parts.push(`${grouped(asAsked)} in part as asked`);
  if (whole + mapOnly + asAsked < report.files.length) parts.push(`${grouped(cut)} cut`);
  if (listed > 0) parts.push(`${grouped(listed)} only listed`);
  if (folded > 0) parts.push(`${grouped(folded)} left out`);
  if (mapOnly > 0) parts.push(`${grouped(mapOnly)} map only`);
  return `${files}: ${parts.join(', ')}`;
}

/** A warning, if the task seems to hold a secret. */
export function describeTaskSecrets({ secretsInTask }: Report): string[] {
  return secretsInTask
    ? [`The task seems to hold a secret (${secretsInTask.join(', ')}), and is not redacted.`]
    : [];
}

export function hasRoomToSpare({ tokens, budget }: Report): boolean {
  return tokens < budget * 0.75;
}
