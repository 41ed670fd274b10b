import * as vscode from 'vscode';
import type { SetRef } from '../../engine/sets/savedSet';
import { currentSets } from './storage';

/** The sets of every workspace folder, the last in each file first. A file with a mistake gives none. */
export async function savedSets(): Promise<SetRef[]> {
  const lists = workspaceFolders().map(async (folder) => {
    const file = await currentSets(folder).catch(() => undefined);
    return [...(file?.sets.keys() ?? [])].reverse().map((name) => ({ folder, name }));
  });
  return (await Promise.all(lists)).flat();
}

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.toString());
}

/** Only when there are several. */
export function folderName(folder: string): string | undefined {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.length > 1 ? folders.find(({ uri }) => uri.toString() === folder)?.name : undefined;
}
