import { isTrace } from '../../../engine/citations/citations';
import {
  type MentionedFile,
  unresolvedFrames,
  unresolvedPaths,
} from '../../../engine/citations/mentionedFiles';
import { addFound } from '../../../engine/citations/selectMentioned';
import { plural } from '../../../engine/model/numbers';
import { originUri } from '../../../engine/selection/origin';
import { addOrigin, type Selection } from '../../../engine/selection/selection';
import { dependencyFrames } from '../../../node/sources/files/dependencyFrames';
import { PASTED_TEXT, textPick } from '../../../node/sources/pastedText';
import { isOriginOf } from '../../../node/sources/source';
import type { Feature } from '../../feature';
import { addBundle, findInWorkspace, foundUnlessLeftOut, promptsWith } from '../../services/addPicks';
import type { Services } from '../../services/services';
import { clipboardText } from '../../services/ui/input';
import { confirmAdded, inform } from '../../services/ui/notifications';
import { listed } from '../../services/ui/wording';
import { workspaceFileSystem } from '../../services/workspace/editorFileSystem';
import { workspaceUris } from '../../services/workspace/editorUris';

/** Adds the clipboard's text, or the files that it names. */
export function clipboardFeature(services: Services): Feature {
  return {
    commands: {
      'contextFit.addClipboardText': (text: unknown) => addClipboardText(services, text),
      'contextFit.addClipboardPaths': (text: unknown) => addClipboardPaths(services, text),
    },
  };
}

async function addClipboardText({ store }: Services, given: unknown): Promise<void> {
  const text = await clipboardText(given);
  if (text === undefined) return;
  store.editSelection((selection) => addText(selection, 'Clipboard', text));
  confirmAdded(`${plural(text.trimEnd().split('\n').length, 'line')} from the clipboard`);
}

async function addClipboardPaths(services: Services, given: unknown): Promise<void> {
  const { store } = services;
  if (workspaceUris().length === 0) return inform('No folder is open.');
  const text = await clipboardText(given);
  if (text === undefined) return;
  const named = await findInWorkspace(services, { mentionedIn: text });
  const frames = isTrace(text)
    ? await dependencyFrames(text, named, workspaceUris(), workspaceFileSystem)
    : [];
  if (named.length + frames.length === 0) {
    return inform('The clipboard names no file of this workspace. Copy a stack trace or a list of paths.', {
      'Add as Text': 'contextFit.addClipboardText',
    });
  }

  const found = foundUnlessLeftOut(store, named);
  if (found.length === 0 && !isTrace(text)) return;
  const files =
    found.length === 0
      ? 'no file'
      : `${plural(found.length, 'file')} (${listed(found.map(({ path }) => path))})`;
  if (isTrace(text)) {
    const bugPrompt = { prompt: 'bug', yieldsToOwnPrompts: true } as const;
    const hasPrompt = promptsWith(bugPrompt, store.state.prompts ?? []).includes(bugPrompt.prompt);
    await addBundle(services, {
      ...bugPrompt,
      name: 'the stack trace and its files',
      what: `the trace and ${files}${hasPrompt ? ', with the prompt to find the bug' : ''}${describeFrames(text, named)}`,
      addTo: (selection) => addText(addFound(selection, found), 'Stack trace', text),
    });
    if (frames.length > 0) offerFrames(services, frames);
  } else {
    store.editSelection((selection) => addFound(selection, found));
    const unfound = unresolvedPaths(text, named);
    confirmAdded(unfound.length > 0 ? `${files}. Found no single file for ${listed(unfound)}` : files);
  }
}

function offerFrames({ store }: Services, frames: readonly MentionedFile[]): void {
  const names = (files: readonly MentionedFile[]): string => listed(files.map(({ path }) => path));
  inform(`The trace ends in an installed package: ${names(frames)}.`, {
    'Add Those Frames': () => {
      const added = foundUnlessLeftOut(store, frames);
      if (added.length === 0) return;
      store.editSelection((selection) => addFound(selection, added));
      confirmAdded(`the lines around the frames in ${names(added)}`);
    },
  });
}

function describeFrames(text: string, found: readonly MentionedFile[]): string {
  const { missing, inDependencies } = unresolvedFrames(text, found);
  const sentence = (lead: string, paths: string[]): string =>
    paths.length > 0 ? `. ${lead}: ${listed(paths.map((path) => path.split('/').slice(-2).join('/')))}` : '';
  return sentence('Not found here', missing) + sentence('In dependencies', inDependencies);
}

/** Numbers the label rather than replace an earlier text, which may exist nowhere else. */
function addText(selection: Selection, name: string, text: string): Selection {
  for (let number = 1; ; number++) {
    const label = number === 1 ? name : `${name} ${number}`;
    const taken = selection[originUri(label)]?.origin;
    if (!taken || (isOriginOf(PASTED_TEXT, taken) && taken.text === text)) {
      return addOrigin(selection, textPick(label, text));
    }
  }
}
