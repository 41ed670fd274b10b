import type { FileReport } from '../../../engine/model/report';
import type { Overview, PackRequest } from '../../../node/packer/packer';

/** The packer's overview, with the request that it answers. */
export interface Fit extends Overview {
  readonly request: PackRequest;
}

/** Whether the budget cut the file. When a problem prevents the pack, no file counts as cut. */
export function isCut(file: FileReport, fit: Fit): boolean {
  return file.status !== 'whole' && !file.mapOnly && !file.asAsked && !fit.problem;
}

/** A file's size as the views show it: without what the user's line ranges or caps leave out. */
export function requestedTokens({ tokens, keptTokens, asAsked }: FileReport): number {
  return asAsked ? keptTokens : tokens;
}

/** The packer refused the selection, so the report says nothing of what the picks hold. */
export function nothingWasRead({ problem }: Fit): boolean {
  return problem?.kind === 'over-limit' || problem?.kind === 'bad-source';
}
