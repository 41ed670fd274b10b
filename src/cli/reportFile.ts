import { grouped } from '../engine/numbers';
import { safeName } from '../engine/pack/layout';
import type { SkippedFile } from '../engine/pack/report';
import { SKIP_EXPLANATIONS } from '../engine/pack/summary';
import { shownPath } from './inputs';

interface Row {
  readonly uri: string;
  readonly path: string;
}

const REPORT_VERSION = 1;
const MOST_NAMES_PER_REASON = 3;

/** The public JSON form. A row's `name` is what the pack calls the file, where that is not its `path`. */
export function reportJson(report: {
  readonly files: readonly Row[];
  readonly skipped: readonly Row[];
}): string {
  const publish = (row: Row): object => {
    const path = shownPath(row);
    return { ...row, uri: undefined, path, name: path === row.path ? undefined : row.path };
  };
  const { files, skipped } = report;
  const json = {
    version: REPORT_VERSION,
    ...report,
    files: files.map(publish),
    skipped: skipped.map(publish),
  };
  return `${JSON.stringify(json, undefined, 2)}\n`;
}

/** A line per reason, with the first few names. */
export function describeSkipped(skipped: readonly SkippedFile[]): string[] {
  return [...new Set(skipped.map((file) => file.reason))].map((reason) => {
    const files = skipped.filter((file) => file.reason === reason);
    const names = files
      .slice(0, MOST_NAMES_PER_REASON)
      .map((file) => safeName(shownPath(file)) + (file.folder ? '/' : ''));
    const more = files.length > names.length ? ` and ${grouped(files.length - names.length)} more` : '';
    return `Skipped (${SKIP_EXPLANATIONS[reason]}): ${names.join(', ')}${more}`;
  });
}
