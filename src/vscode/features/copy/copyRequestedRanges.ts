import * as vscode from 'vscode';
import { problemsOf } from '../../../engine/citations/problemList';
import {
  describeRange,
  describeRequest,
  type RequestedFiles,
} from '../../../engine/citations/requestedFiles';
import { requestedSelection } from '../../../engine/citations/selectMentioned';
import type { Report } from '../../../engine/model/report';
import { SKIP_EXPLANATIONS } from '../../../engine/model/reportSummary';
import { isLeftOut } from '../../../engine/selection/accessScope';
import { isOriginUri } from '../../../engine/selection/origin';
import { pickedUris } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import type { FoundFile } from '../../../node/sources/files/findFiles';
import { textPick } from '../../../node/sources/pastedText';
import { PROBLEMS_PICK, PROBLEMS_URI } from '../../../node/sources/problems';
import { withSetMembers } from '../../../node/sources/sets/openSets';
import { confirmPack, freshPack, remedyFor } from '../../services/packOutput';
import type { Services } from '../../services/services';
import { clipboardText } from '../../services/ui/input';
import { inform, warn } from '../../services/ui/notifications';
import { describeOverflow, describePack, listed, withReadNotes } from '../../services/ui/wording';
import { workspaceFileSystem } from '../../services/workspace/editorFileSystem';
import { workspaceUris } from '../../services/workspace/editorUris';

/** Copies what the model's answer on the clipboard asks for, and leaves the stored selection alone. */
export async function copyRequestedRanges(services: Services, given: unknown): Promise<void> {
  const { packer, requests, store, live } = services;
  const answer = await clipboardText(given);
  if (answer === undefined) return;
  const { state } = store;
  const { fit, counting, cancelled } = live.status;
  const { report: packed } =
    fit && !counting && !cancelled ? fit : await packer.overview(requests.build(state));
  const chosen = withProblemsAsText(
    services,
    await withSetMembers(requests.build(state), workspaceFileSystem),
    packed,
  );
  const sentFiles = services.sent.record.files.filter(({ inConversation }) => inConversation);
  const packPaths = [...new Set([...packed.files, ...sentFiles].map(({ path }) => path))];
  const reading = await readAnswer(services, answer, chosen, packed, packPaths);
  const { kind, files: found, unresolved, notAskedFor, unreadNumbers } = reading;
  if (kind === 'pack') {
    return inform(
      "The clipboard holds context that is ready to paste. To get other lines, copy the model's answer.",
    );
  }

  const isWithheld = ({ uri }: FoundFile): boolean => isLeftOut(chosen, uri);
  const requested = found.filter((file) => !isWithheld(file));
  const withheld = found.filter(isWithheld).map(({ path }) => path);
  const notes = [
    ...note('Numbers not understood', unreadNumbers),
    ...note('Not found, or not one file', unresolved),
    ...note('Unticked or removed', withheld),
  ];
  const passedOver = note('Named but not asked for', notAskedFor);
  if (requested.length === 0) {
    const reasons = [...notes, ...passedOver];
    if (reasons.length > 0) return warn(['Nothing was copied.', ...reasons].join(' '));
    return inform(
      "The clipboard names no file. Copy the model's answer, with ranges such as src/app.ts:10-40.",
    );
  }

  const selection = requestedSelection(chosen, requested, workspaceUris());
  // The model has the task already, but it still decides what is kept if there is too much.
  const { text, report, problem, request, sent } = await freshPack(services, () =>
    requests.build({ selection, task: state.task }, { omitTask: true }),
  );
  notes.push(...notesOn(report, requested));
  if (problem || (report.files.every(({ keptTokens }) => keptTokens === 0) && notes.length > 0)) {
    return warn(
      ['Nothing was copied.', problem?.message ?? [], notes].flat().join(' '),
      problem && remedyFor(problem),
    );
  }
  await vscode.env.clipboard.writeText(text);
  services.sent.remember(sent, 'lines');
  const copied = `Copied ${describePack(report, request.settings.task)}.`;
  const understood = [...note('Asked for', requested.map(describeRequest)), ...passedOver];
  if (notes.length === 0) return confirmPack(services, report, [...understood, copied].join(' '));
  const overflow = describeOverflow(report, services.configuration.read().model);
  const message = [...understood, ...notes, withReadNotes(copied, report), ...overflow].join(' ');
  warn(message, { 'Show Selection': 'workbench.view.extension.contextFit' });
}

/** Also searches the whole selection, so that a file that is left out is not mistaken for a namesake. */
function readAnswer(
  { packer, requests }: Services,
  answer: string,
  selection: Selection,
  { files }: Report,
  packPaths: readonly string[],
): Promise<RequestedFiles> {
  const places = [...workspaceUris(), ...pickedUris(selection).filter((uri) => !isOriginUri(uri))];
  const besides = files.filter(({ uri }) => isOriginUri(uri)).map(({ uri, path }) => ({ uri, path }));
  const request = requests.forUris(places);
  return packer.requested({ ...request, answer, besides, packPaths });
}

/** Freezes the list of problems, which would otherwise shrink to those of the requested files. */
function withProblemsAsText({ requests }: Services, selection: Selection, { files }: Report): Selection {
  const list = requests.problems.texts(selection)[PROBLEMS_URI];
  if (list === undefined) return selection;
  const { origin } = textPick(PROBLEMS_PICK.label, problemsOf(list, files));
  return { ...selection, [PROBLEMS_URI]: { ...selection[PROBLEMS_URI], origin } };
}

/** Names the requested ranges and files that the pack lacks. */
function notesOn({ files, skipped }: Report, requested: readonly FoundFile[]): string[] {
  const rangesByUri = new Map(requested.map(({ uri, lines = [] }) => [uri, lines]));
  const pastTheEnd = files
    .filter(({ asAsked, status }) => asAsked ?? status === 'whole')
    .flatMap(({ uri, path, kept }) =>
      (rangesByUri.get(uri) ?? [])
        .filter(([first]) => first > (kept.at(-1)?.[1] ?? 0))
        .map((range) => `${path}:${describeRange(range)}`),
    );
  const unread = skipped
    .filter(({ uri }) => rangesByUri.has(uri))
    .map(({ path, reason }) => `${path} (${SKIP_EXPLANATIONS[reason]})`);
  return [...note('Past the end of the file', pastTheEnd), ...note('Skipped', unread)];
}

function note(heading: string, names: readonly string[]): string[] {
  return names.length > 0 ? [`${heading}: ${listed(names)}.`] : [];
}
