import type { FileReport } from '../../../engine/model/report';
import type { Fit } from './liveFit';

/** For want of room. Without a pack nothing is kept, and so nothing counts as cut. */
export function isCut(file: FileReport, fit: Fit): boolean {
  return file.status !== 'whole' && !file.mapOnly && !file.asAsked && !fit.problem;
}

/** A file's size as the views show it: what its lines or caps leave out was never wanted. */
export function wantedTokens({ tokens, keptTokens, asAsked }: FileReport): number {
  return asAsked ? keptTokens : tokens;
}

/** Nothing was read, so the report says nothing of what the picks hold. */
export function isRefused({ problem }: Fit): boolean {
  return problem?.kind === 'over-limit' || problem?.kind === 'bad-source';
}
