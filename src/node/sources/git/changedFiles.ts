import { grouped } from '../../../engine/model/numbers';
import type { SkipReason } from '../../../engine/model/report';
import { SKIP_EXPLANATIONS } from '../../../engine/model/reportSummary';
import { baseName } from '../../../engine/model/uris';
import { safeName } from '../../../engine/render/layout';
import { decode } from '../../documents/decode';
import { FileContent } from '../../documents/fileContent';
import { HEAD_BYTES, startsBinary } from '../../documents/sniff';
import type { Skip } from '../../platform/fileSystem';
import { type GitOptions, Repository } from '../../platform/repository';
import { createCheckpoint } from '../../platform/yieldToEventLoop';
import { pathRules, type RuleOptions, unlessPlainFile } from '../files/pathFilter';
import { changesOf } from './changes';
import type { GitScope } from './scope';

export interface ChangedFiles {
  readonly uris: string[];
  /** Those that would be skipped inside a folder, links, submodules, and those that the disk lacks. */
  readonly leftOut: readonly { readonly uri: string; readonly reason: SkipReason }[];
}

const MOST_NAMED = 3;

/** "yarn.lock (lock file), logo.png (binary file)". */
export function describeLeftOut(leftOut: ChangedFiles['leftOut']): string {
  const names = leftOut.slice(0, MOST_NAMED).map(({ uri, reason }) => {
    const why = reason === 'missing' ? 'not checked out' : SKIP_EXPLANATIONS[reason];
    return `${safeName(baseName(uri))} (${why})`;
  });
  return (
    names.join(', ') +
    (leftOut.length > MOST_NAMED ? ` and ${grouped(leftOut.length - MOST_NAMED)} more` : '')
  );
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
  const leftOut: ChangedFiles['leftOut'][number][] = [];
  for (const uri of files) {
    await checkpoint();
    const skip = (await unlessPlainFile(uri)) ?? (await skipOf(uri)) ?? (await skipForHead(uri, options));
    if (skip) leftOut.push({ uri, reason: skip.reason });
    else uris.push(uri);
  }
  return { uris, leftOut };
}

/** Only the head is read. A file that cannot be read is picked, so that the report says why. */
async function skipForHead(uri: string, options: RuleOptions): Promise<Skip | undefined> {
  const { fileSystem, skipRules } = options;
  const head = await (fileSystem.readStart?.(uri, HEAD_BYTES) ?? fileSystem.read(uri)).catch(() => undefined);
  if (!head) return undefined;
  if (startsBinary(head)) return { reason: 'binary' };
  const decoded = decode(head);
  return decoded && FileContent.of(baseName(uri), decoded).skipReason(skipRules);
}
