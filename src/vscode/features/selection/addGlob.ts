import * as vscode from 'vscode';
import { addFound } from '../../../engine/citations/selectMentioned';
import { plural } from '../../../engine/model/numbers';
import { pickedUris } from '../../../engine/selection/picks';
import { findInWorkspace } from '../../services/findInWorkspace';
import type { Services } from '../../services/services';
import { confirmAdded, inform } from '../../services/ui/notifications';
import { workspaceUris } from '../../services/workspace/editorUris';

/** A comma in braces, as in `*.{ts,js}`, is part of its pattern. */
const PATTERN = /(?:\{[^}]*\}|[^,])+/g;

/** Every change to the selection copies and stores all picks, so more would block the extension host. */
const MOST_PICKED_BY_NAME = 2_000;

export async function addGlob(services: Services, given: unknown): Promise<void> {
  const { store } = services;
  if (workspaceUris().length === 0) return inform('No folder is open.');
  const answer = given ?? (await askForGlobs());
  if (answer === undefined) return;
  const globs = globsIn(answer);
  const picked = pickedUris(store.state.selection);
  const found = await findInWorkspace(services, { globs, maxFiles: MOST_PICKED_BY_NAME, picked });
  if (found.length === 0)
    return inform(`No file matches ${globs.join(', ')}. Ignored files are not searched.`);
  store.editSelection((selection) => addFound(selection, found));
  const folders = found.filter((place) => place.files !== undefined).length;
  const added = [
    found.length > folders && plural(found.length - folders, 'file'),
    folders > 0 && `${plural(folders, 'folder')} in which all files match`,
  ];
  confirmAdded(added.filter(Boolean).join(' and '));
}

async function askForGlobs(): Promise<string | undefined> {
  const answer = await vscode.window.showInputBox({
    title: 'Add Files by Pattern',
    prompt: 'Globs with commas between them. One that starts with ! takes files out.',
    placeHolder: 'src/**/*.ts, !*.test.ts',
  });
  return answer?.trim() ? answer : undefined;
}

function globsIn(answer: unknown): string[] {
  const parts: unknown = typeof answer === 'string' ? answer.match(PATTERN) : answer;
  if (Array.isArray(parts) && parts.every((part) => typeof part === 'string')) {
    const globs = parts.map((glob) => glob.trim()).filter((glob) => glob !== '');
    if (globs.length > 0) return globs;
  }
  throw new Error('Add Files by Pattern takes a glob, such as "src/**/*.ts", or a list of them.');
}
