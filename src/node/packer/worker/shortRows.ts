// A short form for the rows that cross to the extension host by the ten thousand, which halves the time to send them.
import type { FileReport, FileStatus } from '../../../engine/model/report';

/** Nearly all rows of a large selection are of a file that is not in the pack, or is still to be counted. */
type ShortRow = readonly [uri: string, pathLength: number, tokens?: number, status?: FileStatus];

const NO_LINES: FileReport['kept'] = [];
/** A row with any further field crosses as it is. */
const [PENDING_FIELDS, LEFT_OUT_FIELDS] = [3, 7];

export function packRow(row: unknown): unknown {
  const { uri, path, tokens, keptTokens, status, kept, pinned } = row as Partial<FileReport>;
  if (uri === undefined || path === undefined || uri.slice(-path.length) !== path) return row;
  const fields = Object.keys(row as object).length;
  if (fields === PENDING_FIELDS && 'tokens' in (row as object))
    return tokens === undefined ? [uri, path.length] : [uri, path.length, tokens];
  const isLeftOut = fields === LEFT_OUT_FIELDS && keptTokens === 0 && kept?.length === 0 && pinned === false;
  return isLeftOut ? [uri, path.length, tokens, status] : row;
}

export function unpackRow(row: unknown): unknown {
  if (!Array.isArray(row)) return row;
  const [uri, pathLength, tokens, status] = row as unknown as ShortRow;
  const path = uri.slice(-pathLength);
  return status
    ? { uri, path, tokens, keptTokens: 0, status, kept: NO_LINES, pinned: false }
    : { tokens, uri, path };
}
