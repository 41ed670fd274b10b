import { baseName } from '../../../engine/model/uris';
import { decode } from '../../documents/decode';
import { FileContent } from '../../documents/fileContent';
import { HEAD_BYTES, startsBinary } from '../../documents/sniff';
import { type GitOptions, Repository } from '../../platform/repository';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import { pathRules, type RuleOptions, unlessPlainFile } from '../files/pathFilter';
import { changesOf } from './changes';
import type { GitScope } from './scope';

export interface ChangedFiles {
  readonly uris: string[];
  /** Those that would be skipped inside a folder, and links and submodules. Deleted files do not count. */
  readonly leftOut: number;
}

/** The changed files below `folder` that are worth picking. Throws `PackError`. */
export async function changedFiles(
  folder: string,
  scope: GitScope,
  options: GitOptions & RuleOptions,
): Promise<ChangedFiles> {
  const changes = await changesOf(await Repository.open(folder, options), scope);
  const uris = changes.flatMap(({ after }) => after?.uri ?? []);
  return worthPicking(folder, uris, options);
}

/** A pick overrules the skip rules, so they are applied to these files of `folder` beforehand. */
export async function worthPicking(
  folder: string,
  files: readonly string[],
  options: RuleOptions & Pick<GitOptions, 'signal'>,
): Promise<ChangedFiles> {
  const skipOf = await pathRules(folder, options);
  const checkpoint = createCheckpoint(options.signal);
  const uris: string[] = [];
  let leftOut = 0;
  for (const uri of files) {
    await checkpoint();
    const skip = await unlessPlainFile(uri);
    if (skip?.reason === 'missing') continue;
    if (skip || (await skipOf(uri)) || (await startsUnwanted(uri, options))) leftOut++;
    else uris.push(uri);
  }
  return { uris, leftOut };
}

/** Only the head is read. A file that cannot be read is picked, so that the report says why. */
async function startsUnwanted(uri: string, options: RuleOptions): Promise<boolean> {
  const { fileSystem, skipRules } = options;
  const head = await (fileSystem.readStart?.(uri, HEAD_BYTES) ?? fileSystem.read(uri)).catch(() => undefined);
  if (!head) return false;
  if (startsBinary(head)) return true;
  const decoded = decode(head);
  return decoded !== undefined && FileContent.of(baseName(uri), decoded).skipReason(skipRules) !== undefined;
}
