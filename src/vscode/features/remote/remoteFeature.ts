import * as vscode from 'vscode';
import { plural } from '../../../engine/model/numbers';
import { PackError } from '../../../node/platform/packError';
import { UNTRUSTED } from '../../../node/platform/repository';
import { parseRemoteAddress } from '../../../node/sources/remote/remoteAddress';
import { fetchRemote } from '../../../node/sources/remote/remoteFiles';
import type { Feature } from '../../feature';
import { withPackErrorAsWarning } from '../../services/packOutput';
import type { Services } from '../../services/services';
import { confirmAdded, withCancellableProgress } from '../../services/ui/notifications';
import { gitAccess } from '../../services/workspace/editorUris';

/** Adds the files of a repository that is not open. */
export function remoteFeature(services: Services): Feature {
  return {
    commands: {
      'contextFit.addRemote': withPackErrorAsWarning((given) => addRemote(services, given)),
    },
  };
}

async function addRemote({ store }: Services, given: unknown): Promise<void> {
  if (!vscode.workspace.isTrusted) throw new PackError(UNTRUSTED);
  const typed = typeof given === 'string' ? given : await askForAddress();
  if (!typed) return;
  const address = parseRemoteAddress(typed);
  const remote = await withCancellableProgress(`Fetching ${address.shown}`, (options) =>
    fetchRemote(address, { ...gitAccess(), ...options }),
  );
  if (!remote) return;
  store.editSelection(remote.addTo);
  confirmAdded(`${remote.description} (${plural(remote.fileCount, 'file')})`);
}

function askForAddress(): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: 'Add Remote Repository',
    prompt:
      'A git URL, owner/name on GitHub, or the web address of a branch or folder. Add #REF for a branch or tag.',
    placeHolder: 'owner/name',
    // The user may be away copying the address.
    ignoreFocusOut: true,
  });
}
