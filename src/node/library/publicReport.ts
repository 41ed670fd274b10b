import { relative, sep } from 'node:path';
import type { CountedFile, FileReport, SkippedFile } from '../../engine/model/report';
import { baseName } from '../../engine/model/uris';
import { isOnDisk, pathOfUri } from '../platform/disk';
import type { CountReport } from './api';

interface Rows<File> {
  readonly tokens: number;
  readonly exact: boolean;
  readonly files: readonly File[];
  readonly skipped: readonly SkippedFile[];
}

/** A report as JSON data with no URI in it. A row's `name` is what the pack calls the file, where that is not its `path`. */
export function publicReport<R extends Rows<CountedFile>>(
  report: R,
  cwd: string,
): Omit<R, 'files' | 'skipped'> & CountReport<Published<R['files'][number]>> {
  const publish = <Row extends CountedFile | FileReport | SkippedFile>(row: Row): Published<Row> => {
    const path = shownPath(row, cwd);
    // A finding's id is a hash of the value, from which a weak password could be guessed.
    const secrets =
      'secrets' in row ? row.secrets?.map(({ line, kind, allowed }) => ({ line, kind, allowed })) : undefined;
    const sets = 'sets' in row ? row.sets?.map(baseName) : undefined;
    const fields = {
      ...row,
      uri: undefined,
      path,
      name: path === row.path ? undefined : row.path,
      secrets,
      sets,
    };
    return Object.fromEntries(
      Object.entries(fields).filter(([, value]) => value !== undefined),
    ) as Published<Row>;
  };
  return { version: 1, ...report, files: report.files.map(publish), skipped: report.skipped.map(publish) };
}

type Published<Row> = Omit<Row, 'uri'>;

/** For reports and messages: `/`-separated and relative to `cwd`. */
export function shownPath({ uri, path }: { readonly uri: string; readonly path: string }, cwd = '.'): string {
  return isOnDisk(uri) ? relative(cwd, pathOfUri(uri)).replaceAll(sep, '/') || '.' : path;
}
