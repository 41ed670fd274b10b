import * as vscode from 'vscode';
import type { SetRef } from '../../../engine/sets/savedSet';
import { errorMessage } from '../../../node/platform/fileSystem';
import { currentSets } from './setsFiles';

export interface FoundSets {
  /** The last in each file first. */
  readonly sets: readonly SetRef[];
  /** The folders whose file gives no sets, and why. */
  readonly unread: readonly { readonly folder: string; readonly why: string }[];
}

/** Of every workspace folder. */
export async function savedSets(): Promise<FoundSets> {
  const found = await Promise.all(workspaceFolders().map(setsIn));
  return { sets: found.flatMap(({ sets }) => sets), unread: found.flatMap(({ unread }) => unread) };
}

async function setsIn(folder: string): Promise<FoundSets> {
  try {
    const { sets } = await currentSets(folder);
    return { sets: [...sets.keys()].reverse().map((name) => ({ folder, name })), unread: [] };
  } catch (error) {
    return { sets: [], unread: [{ folder, why: errorMessage(error) }] };
  }
}

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.toString());
}

/** Only when there are several. */
export function folderName(folder: string): string | undefined {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.length > 1 ? folders.find(({ uri }) => uri.toString() === folder)?.name : undefined;
}
