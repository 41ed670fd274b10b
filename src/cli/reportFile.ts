import type { CountedFile, FileReport, SkippedFile } from '../engine/model/report';
import { baseName } from '../engine/model/uris';
import { shownPath } from './paths';

/** What the reports of `pack` and `count` have in common. */
export interface Reading {
  readonly files: readonly CountedFile[];
  readonly skipped: readonly SkippedFile[];
}

const REPORT_VERSION = 1;

/** The public JSON form. A row's `name` is what the pack calls the file, where that is not its `path`. */
export function reportJson(report: Reading): string {
  const publish = (row: CountedFile | FileReport | SkippedFile): object => {
    const path = shownPath(row);
    // A finding's id is a hash of the value, from which a weak password could be guessed.
    const secrets =
      'secrets' in row ? row.secrets?.map(({ line, kind, allowed }) => ({ line, kind, allowed })) : undefined;
    const sets = 'sets' in row ? row.sets?.map(baseName) : undefined;
    return { ...row, uri: undefined, path, name: path === row.path ? undefined : row.path, secrets, sets };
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
