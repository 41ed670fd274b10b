import { addFound } from '../engine/citations/selectMentioned';
import type { Report } from '../engine/model/report';
import { hasRoomToSpare } from '../engine/model/reportSummary';
import { describeRelated } from '../engine/related/relatedCode';
import { safeName } from '../engine/render/layout';
import type { Selection } from '../engine/selection/selection';
import type { PackRequest } from '../node/packer/packer';
import { describeNoRelatedCode } from '../node/sources/noRelatedCode';
import { tell } from './output';
import type { Run } from './packer';

/** The request's selection with its related code, all of which is named on standard error. */
export async function withRelatedCode({ packer, options }: Run, request: PackRequest): Promise<Selection> {
  const related = await packer.related(request, options);
  if (related.problem) throw new Error(related.problem.message);
  const added = describeRelated(related, (paths) => paths.map(safeName).join(', '));
  tell([related.files.length > 0 ? `Added ${added}.` : describeNoRelatedCode(request.selection)]);
  return addFound(request.selection, related.files);
}

/** Whether a review or a trace left much of the budget unused. */
export function mayWantRelated(flags: Record<string, unknown>, report: Report): boolean {
  const isReviewOrTrace =
    flags.diff !== undefined || (flags.log !== undefined && flags.filesFrom !== undefined);
  return isReviewOrTrace && !flags.related && flags.split === undefined && hasRoomToSpare(report);
}
