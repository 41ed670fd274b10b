import { isTrace } from '../../../engine/citations/citations';
import { unresolvedPaths } from '../../../engine/citations/mentionedFiles';
import { addFound } from '../../../engine/citations/selectMentioned';
import { plural } from '../../../engine/model/numbers';
import { originUri } from '../../../engine/selection/origin';
import { addOrigin, type Selection } from '../../../engine/selection/selection';
import type { Core } from '../../feature';
import { addJob, promptsWith } from '../../services/addWithPrompt';
import { findInWorkspace } from '../../services/packing/findInWorkspace';
import { clipboardText } from '../../services/ui/clipboardText';
import { confirmAdded } from '../../services/ui/confirmAdded';
import { listed } from '../../services/ui/listed';
import { inform } from '../../services/ui/notifications';
import { workspaceUris } from '../../services/workspace/editorUris';

export async function addClipboardText({ store }: Core, given: unknown): Promise<void> {
  const text = await clipboardText(given);
  if (text === undefined) return;
  store.editSelection((selection) => addText(selection, 'Clipboard', text));
  confirmAdded(`${plural(text.trimEnd().split('\n').length, 'line')} from the clipboard`);
}

export async function addClipboardPaths({ packer, store }: Core, given: unknown): Promise<void> {
  if (workspaceUris().length === 0) return inform('No folder is open.');
  const text = await clipboardText(given);
  if (text === undefined) return;
  const found = await findInWorkspace(packer, { mentionedIn: text });
  if (found.length === 0) {
    return inform('The clipboard names no file of this workspace. Copy a stack trace or a list of paths.', {
      'Add as Text': 'contextFit.addClipboardText',
    });
  }

  const files = `${plural(found.length, 'file')} (${listed(found.map(({ path }) => path))})`;
  if (isTrace(text)) {
    const asked = { prompt: 'bug', yieldsToOwnPrompts: true } as const;
    const hasPrompt = promptsWith(asked, store.state.prompts ?? []).includes(asked.prompt);
    addJob(store, {
      ...asked,
      name: 'the stack trace and its files',
      what: `the trace and ${files}${hasPrompt ? ', with the prompt to find the bug' : ''}`,
      addTo: (selection) => addText(addFound(selection, found), 'Stack trace', text),
    });
  } else {
    store.editSelection((selection) => addFound(selection, found));
    const unfound = unresolvedPaths(text, found);
    confirmAdded(unfound.length > 0 ? `${files}. Found no single file for ${listed(unfound)}` : files);
  }
}

/** Under a label of its own, since an earlier text may be nowhere else by now. */
function addText(selection: Selection, name: string, text: string): Selection {
  for (let number = 1; ; number++) {
    const label = number === 1 ? name : `${name} ${number}`;
    const taken = selection[originUri(label)]?.origin;
    if (!taken || (taken.kind === 'text' && taken.text === text)) {
      return addOrigin(selection, label, { kind: 'text', text });
    }
  }
}
