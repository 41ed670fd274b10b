import * as vscode from 'vscode';
import { addFound } from '../../../engine/citations/selectMentioned';
import { plural } from '../../../engine/model/numbers';
import { baseName } from '../../../engine/model/uris';
import { describeRelated } from '../../../engine/related/relatedCode';
import { pickedUris } from '../../../engine/selection/picks';
import { add } from '../../../engine/selection/selection';
import { describeNoRelatedCode } from '../../../node/sources/noRelatedCode';
import type { Feature } from '../../feature';
import { findInWorkspace, foundUnlessLeftOut } from '../../services/addPicks';
import type { Services } from '../../services/services';
import { confirmAdded, inform, warn, withCancellableProgress } from '../../services/ui/notifications';
import { listed } from '../../services/ui/wording';
import { activeFileUris, clickedUris, workspaceUris } from '../../services/workspace/editorUris';
import { type FindRelated, importsOf, usersOf } from './languageServices';

/** Adds the files that a file imports or that use it, and the code that is related to the selection. */
export function relatedFeature(services: Services): Feature {
  return {
    commands: {
      'contextFit.addImports': (target: unknown) =>
        addByLanguageService(services, target, importsOf, 'imports'),
      'contextFit.addUsers': (target: unknown) => addByLanguageService(services, target, usersOf, 'users'),
      'contextFit.addRelated': () => addRelatedCode(services),
    },
  };
}

async function addRelatedCode({ packer, requests, store }: Services): Promise<void> {
  const folders = workspaceUris();
  if (folders.length === 0) return inform('No folder is open.');
  const { selection } = store.state;
  if (pickedUris(selection).length === 0) {
    return inform(
      'Nothing is selected. Add files, lines, a diff or a stack trace, and then their related code.',
      { Add: 'contextFit.addSource' },
    );
  }
  // The lines must be those of the editors' text, also in files that are not selected yet.
  const { workspace } = requests.build({ selection: add(selection, folders) });
  const related = await withCancellableProgress('Finding related code', (options) =>
    packer.related({ ...requests.current(), workspace }, options),
  );
  if (!related) return;
  if (related.problem) return warn(`No related code was added. ${related.problem.message}`);
  if (related.files.length === 0) return inform(describeNoRelatedCode(selection));
  store.editSelection((latest) => addFound(latest, related.files));
  confirmAdded(describeRelated(related, listed));
}

async function addByLanguageService(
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
    const known = await findInWorkspace(services, { uris }, options.signal);
    if (known.length === 0) return inform(`The language service knows no ${what} in this workspace.`);
    const found = foundUnlessLeftOut(services.store, known);
    if (found.length === 0) return;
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
