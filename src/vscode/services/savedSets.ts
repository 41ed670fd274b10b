import * as vscode from 'vscode';
import { errorMessage } from '../../node/platform/fileSystem';
import type { SetRef } from '../../node/sources/savedSet';
import { readSets, type StoredSetsFile } from '../../node/sources/sets/readSets';
import { setsFileUri } from '../../node/sources/sets/schema';
import { workspaceFileSystem } from './workspace/editorFileSystem';
import { workspaceFolders } from './workspace/folders';

export interface FoundSets {
  /** Each file's last set comes first. */
  readonly sets: readonly SetRef[];
  /** The folders whose sets file cannot be read, and why. */
  readonly unreadable: readonly { readonly folder: string; readonly why: string }[];
}

/** The saved sets of every workspace folder. */
export async function savedSets(): Promise<FoundSets> {
  const found = await Promise.all(workspaceFolders().map(setsIn));
  return {
    sets: found.flatMap(({ sets }) => sets),
    unreadable: found.flatMap(({ unreadable }) => unreadable),
  };
}

async function setsIn(folder: string): Promise<FoundSets> {
  try {
    const { sets } = await currentSets(folder);
    return { sets: [...sets.keys()].reverse().map((name) => ({ folder, name })), unreadable: [] };
  } catch (error) {
    return { sets: [], unreadable: [{ folder, why: errorMessage(error) }] };
  }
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
