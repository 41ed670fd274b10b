import type { SkippedFile } from '../../engine/model/report';
import { errorCode } from '../platform/fileSystem';

/** Why something stays out of the pack. */
export type Skip = Omit<SkippedFile, 'uri' | 'path'>;

/** The detail is the error's code: its message would hold an absolute path. */
export function skipForError(error: unknown): Skip {
  const code = errorCode(error);
  if (code === 'ENOENT' || code === 'ENOTDIR') return { reason: 'missing' };
  if (code === 'ELOOP') return { reason: 'link-loop' };
  return { reason: 'unreadable', detail: code === 'EACCES' || code === 'EPERM' ? 'permission denied' : code };
}
