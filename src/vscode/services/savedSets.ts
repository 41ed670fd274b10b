import * as vscode from 'vscode';
import { errorMessage } from '../../node/platform/fileSystem';
import type { SetRef } from '../../node/sources/savedSet';
import { readSets, type StoredSetsFile } from '../../node/sources/sets/readSets';
import { setsFileUri } from '../../node/sources/sets/schema';
import { workspaceFileSystem } from './workspace/editorFileSystem';
import { workspaceFolders } from './workspace/editorUris';

interface FoundSets {
  /** Each file's last set comes first. */
  readonly sets: SetRef[];
  /** The folders whose sets file cannot be read, and why. */
  readonly unreadable: { readonly folder: string; readonly why: string }[];
}

/** The saved sets of every workspace folder. */
export async function savedSets(): Promise<FoundSets> {
  const found: FoundSets = { sets: [], unreadable: [] };
  for (const folder of workspaceFolders()) {
    await currentSets(folder).then(
      ({ sets }) => found.sets.push(...[...sets.keys()].reverse().map((name) => ({ folder, name }))),
      (error: unknown) => found.unreadable.push({ folder, why: errorMessage(error) }),
    );
  }
  return found;
}

/** A folder's sets file, including its unsaved edits. */
export function currentSets(folder: string): Promise<StoredSetsFile> {
  return readSets(folder, workspaceFileSystem, unsavedSetsFile(folder)?.getText());
}

/** The open document of a folder's sets file, if it has unsaved edits. */
export function unsavedSetsFile(folder: string): vscode.TextDocument | undefined {
  const uri = setsFileUri(folder);
  return vscode.workspace.textDocuments.find(
    (document) => document.isDirty && document.uri.toString() === uri,
  );
}
