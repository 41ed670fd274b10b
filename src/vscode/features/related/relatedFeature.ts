import { once } from 'node:events';
import * as vscode from 'vscode';
import { addFound } from '../../../engine/citations/selectMentioned';
import { plural } from '../../../engine/model/numbers';
import { baseName } from '../../../engine/model/uris';
import type { RunOptions } from '../../../node/platform/yieldToEventLoop';
import type { Core } from '../../feature';
import { findInWorkspace } from '../../services/packing/findInWorkspace';
import { confirmAdded } from '../../services/ui/confirmAdded';
import { listed } from '../../services/ui/listed';
import { inform, warn } from '../../services/ui/notifications';
import { describeProgress, withoutLinks } from '../../services/ui/wording';
import { activeFileUris, clickedUris } from '../../services/workspace/editorUris';
import { importsOf, type Related, usersOf } from './languageServices';

export function addImports(core: Core, target: unknown): Promise<void> {
  return addRelated(core, target, importsOf, 'imports');
}

export function addUsers(core: Core, target: unknown): Promise<void> {
  return addRelated(core, target, usersOf, 'users');
}

async function addRelated(
  { packer, store }: Core,
  target: unknown,
  related: Related,
  noun: string,
): Promise<void> {
  const [uri] = fileUris(target);
  if (uri === undefined) return inform(`Open the file whose ${noun} you want.`);
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
  const what = `${noun} of ${baseName(uri)}`;

  await cancellable(`Finding the ${what}`, async (options) => {
    const uris = await related(document, options);
    options.signal?.throwIfAborted();
    if (!uris) {
      return warn(
        `No language service answered for ${baseName(uri)}. Install an extension for its language (${document.languageId}), or wait for it to start.`,
      );
    }
    const found = await findInWorkspace(packer, { uris }, options.signal);
    if (found.length === 0) return inform(`The language service knows no ${what} in this workspace.`);
    store.editSelection((selection) => addFound(selection, found));
    confirmAdded(`${plural(found.length, 'file')}, the ${what}: ${listed(found.map(({ path }) => path))}`);
  });
}

/** A row of the Files view, a URI, or nothing for the active file. */
function fileUris(target: unknown): string[] {
  if (target === undefined || target === null) return activeFileUris();
  if (target instanceof vscode.Uri) return clickedUris(target, undefined);
  if (typeof target === 'object' && 'uri' in target && typeof target.uri === 'string') {
    return clickedUris(vscode.Uri.parse(target.uri), undefined);
  }
  throw new Error("This command takes a file's URI, or nothing for the active file.");
}

/** Ends at once on Cancel, though a language service cannot be told to stop. */
async function cancellable(title: string, work: (options: RunOptions) => Promise<void>): Promise<void> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: withoutLinks(title),
    cancellable: true,
  };
  await vscode.window.withProgress(options, (progress, token) => {
    const controller = new AbortController();
    const { signal } = controller;
    token.onCancellationRequested(() => controller.abort());
    return Promise.race([
      once(signal, 'abort'),
      work({ signal, onProgress: (step) => progress.report({ message: describeProgress(step) }) }).catch(
        (error: unknown) => {
          if (!signal.aborted) throw error;
        },
      ),
    ]);
  });
}
