import * as vscode from 'vscode';
import { plural } from '../../../engine/model/numbers';
import { baseName } from '../../../engine/model/uris';
import { add, setCap, setMapOnly, setPinned } from '../../../engine/selection/selection';
import type { Feature } from '../../feature';
import { itemUri } from '../../services/documentUris';
import type { Services } from '../../services/services';
import { askForTokens } from '../../services/ui/input';
import { inform } from '../../services/ui/notifications';
import { FilesView } from './filesView';
import { canCap, capUri, ruleUris, withoutRows, withoutUris } from './rowEdits';
import { canIncludeAnyway, nameOf, type TreeNode } from './treeModel';

/** A row from a menu, a URI from a diff's title or another extension, or nothing from a keybinding. */
type Target = TreeNode | vscode.Uri | undefined;

/** The Files view, and the commands on its rows. */
export function filesViewFeature({ store, live }: Services): Feature & { readonly view: FilesView } {
  const view = new FilesView(store, live);

  function urisOf(target: Target | string, ofRows: (nodes: readonly TreeNode[]) => string[]): string[] {
    const isUri = typeof target === 'string' || target instanceof vscode.Uri;
    return isUri ? [itemUri(target)] : ofRows(view.targets(target));
  }

  const flagCommand = (set: typeof setPinned, on: boolean) => (target: Target) => {
    const uris = urisOf(target, (nodes) => ruleUris(nodes, store.state.selection));
    store.editSelection((selection) => set(selection, uris, on));
  };

  function remove(target: Target): void {
    const { selection } = store.state;
    if (target instanceof vscode.Uri) {
      const uri = target.toString();
      return store.replace({ selection: withoutUris(selection, [uri]) }, `Removed ${baseName(uri)}`);
    }
    const nodes = view.targets(target);
    if (!nodes[0]) return;
    const what = nodes.length === 1 ? nameOf(nodes[0]) : plural(nodes.length, 'item');
    store.replace({ selection: withoutRows(selection, nodes) }, `Removed ${what}`);
  }

  /** The cap may be given after the target or, from a keybinding, alone. */
  async function cap(first: Target | string | number, second: unknown): Promise<void> {
    const [target, given] = typeof first === 'object' ? [first, second] : [undefined, first];
    const { selection } = store.state;
    const uris = urisOf(target, (nodes) => nodes.filter(canCap).map((node) => capUri(node, selection)));
    if (uris[0] === undefined) return inform('Select a ticked row in the Files view first.');
    const answer = await askForTokens(given, {
      title: 'Set Token Cap',
      prompt: `The most tokens that ${uris.length === 1 ? 'it' : 'each row'} may keep, such as 2k. Leave this empty for no cap.`,
      value: selection[uris[0]]?.cap?.toString(),
      optional: true,
    });
    if (answer) store.editSelection((current) => setCap(current, uris, answer.tokens));
  }

  const commands = {
    'contextFit.pin': flagCommand(setPinned, true),
    'contextFit.unpin': flagCommand(setPinned, false),
    'contextFit.mapOnly': flagCommand(setMapOnly, true),
    'contextFit.includeText': flagCommand(setMapOnly, false),
    'contextFit.remove': remove,
    'contextFit.setCap': cap,
    'contextFit.includeAnyway': (target: Target) => {
      const uris = urisOf(target, (nodes) => nodes.filter(canIncludeAnyway).map(({ uri }) => uri));
      store.editSelection((selection) => add(selection, uris));
    },
    'contextFit.revealFile': (uri: vscode.Uri | string) => view.reveal(itemUri(uri)),
    'contextFit.setNarrow': (isNarrow: boolean) => view.setNarrow(isNarrow),
    'contextFit.sortByName': () => store.update({ sortBy: 'name' }),
    'contextFit.sortByTokens': () => store.update({ sortBy: 'tokens' }),
  };
  return { commands, subscriptions: [view], view };
}
