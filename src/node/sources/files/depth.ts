import { isWithin, relativePath } from '../../../engine/model/uris';
import { safeName } from '../../../engine/render/layout';
import { PackError } from '../../platform/packError';

/** Every rule is tried on a file's whole path at each level, so the time grows with the square of the depth. */
export const MAX_DEPTH = 100;

const NAMES_SHOWN = 3;

/** Throws `PackError` if `uri` lies too far below the first of `tops` that holds it. */
export function checkDepth(uri: string, tops: readonly string[]): void {
  const top = tops.find((candidate) => isWithin(uri, candidate));
  if (top === undefined || uri.length - top.length < 2 * MAX_DEPTH) return;
  const names = relativePath(uri, top).split('/');
  if (names.length <= MAX_DEPTH) return;
  const start = safeName(names.slice(0, NAMES_SHOWN).join('/'));
  throw new PackError(
    `The path ${start}/… is more than ${MAX_DEPTH} levels deep. Select less, or list its folder in .contextfitignore.`,
    'over-limit',
  );
}
