import * as vscode from 'vscode';
import { addFound } from '../../../engine/citations/selectMentioned';
import { plural } from '../../../engine/model/numbers';
import { baseName } from '../../../engine/model/uris';
import type { Feature } from '../../feature';
import { findInWorkspace } from '../../services/addPicks';
import type { Services } from '../../services/services';
import { confirmAdded, inform, warn, withCancellableProgress } from '../../services/ui/notifications';
import { listed } from '../../services/ui/wording';
import { activeFileUris, clickedUris } from '../../services/workspace/editorUris';
import { type FindRelated, importsOf, usersOf } from './languageServices';

/** Adds the files that a file imports, or those that use it. */
export function relatedFeature(services: Services): Feature {
  return {
    commands: {
      'contextFit.addImports': (target: unknown) => addRelated(services, target, importsOf, 'imports'),
      'contextFit.addUsers': (target: unknown) => addRelated(services, target, usersOf, 'users'),
    },
  };
}

async function addRelated(
  services: Services,
  target: unknown,
  findRelated: FindRelated,
  noun: string,
): Promise<void> {
  const [uri] = fileUris(target);
  if (uri === undefined) return inform(`Open the file whose ${noun} you want.`);
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  const what = `${noun} of ${baseName(uri)}`;

  await withCancellableProgress(`Finding the ${what}`, async (options) => {
    const uris = await findRelated(document, options);
    options.signal.throwIfAborted();
    if (!uris) {
      return warn(
        `No language service answered for ${baseName(uri)}. Install an extension for its language (${document.languageId}), or wait for it to start.`,
      );
    }
    const found = await findInWorkspace(services, { uris }, options.signal);
    if (found.length === 0) return inform(`The language service knows no ${what} in this workspace.`);
    services.store.editSelection((selection) => addFound(selection, found));
    confirmAdded(`${plural(found.length, 'file')}, the ${what}: ${listed(found.map(({ path }) => path))}`);
  });
}

/** `target` is a row of the Files view, a URI, or nothing for the active file. */
function fileUris(target: unknown): string[] {
  if (target === undefined || target === null) return activeFileUris();
  if (target instanceof vscode.Uri) return clickedUris(target, undefined);
  if (typeof target === 'object' && 'uri' in target && typeof target.uri === 'string') {
    return clickedUris(vscode.Uri.parse(target.uri), undefined);
  }
  throw new Error("This command takes a file's URI, or nothing for the active file.");
}
