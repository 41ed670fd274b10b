import * as vscode from 'vscode';
import { add, remove, setMapOnly, setPinned } from '../../engine/selection/selection';
import type { Store } from '../state/store';
import type { FilesView } from '../tree/filesView';
import { canIncludeAnyway, type TreeNode } from '../tree/treeModel';
import type { Commands } from './register';

/** A row from a menu, a URI from another extension, or nothing from a keybinding. */
type Target = TreeNode | vscode.Uri | undefined;

export function treeCommands(store: Store, files: FilesView): Commands {
  function urisOf(target: Target, uriOf = (node: TreeNode) => node.uri): string[] {
    return target instanceof vscode.Uri ? [target.toString()] : files.targets(target).map(uriOf);
  }

  const pin = (pinned: boolean) => (target: Target) =>
    store.editSelection((selection) => setPinned(selection, urisOf(target), pinned));
  const mapOnly = (on: boolean) => (target: Target) =>
    store.editSelection((selection) => setMapOnly(selection, urisOf(target), on));

  return {
    'contextFit.pin': pin(true),
    'contextFit.unpin': pin(false),
    'contextFit.mapOnly': mapOnly(true),
    'contextFit.includeText': mapOnly(false),
    'contextFit.remove': (target: Target) => {
      const uris = urisOf(target, (node) => (node.kind === 'folder' ? node.topUri : node.uri));
      store.editSelection((selection) => remove(selection, uris));
    },
    'contextFit.includeAnyway': (target: Target) => {
      const uris =
        target instanceof vscode.Uri
          ? [target.toString()]
          : files
              .targets(target)
              .filter(canIncludeAnyway)
              .map(({ uri }) => uri);
      store.editSelection((selection) => add(selection, uris));
    },
    'contextFit.sortByName': () => store.update({ sortBy: 'name' }),
    'contextFit.sortByTokens': () => store.update({ sortBy: 'tokens' }),
  };
}
