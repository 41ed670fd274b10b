import * as vscode from 'vscode';
import { isOriginUri } from '../../../engine/selection/origin';
import { type Fit, nothingWasRead } from '../../services/liveFit/fit';
import { type FolderTotals, totalsOfLeaves } from './leaves';
import { canCap } from './rowEdits';
import { rowText } from './rowText';
import { canIncludeAnyway, idOf, isFolder, nameOf, sourceRow, startsOpen, type TreeNode } from './treeModel';

/** A decoration shows wherever its URI does, so a dimmed row takes a scheme that the Explorer never has. */
const DIMMED_SCHEME = 'context-fit-skipped';
const DIMMED = new vscode.ThemeColor('list.deemphasizedForeground');
const SKIPPED_ICON = new vscode.ThemeIcon('circle-slash', DIMMED);
const OVER_LIMIT_ICON = new vscode.ThemeIcon('warning');
/** For a pick that was not read, and may be a file or a folder. */
const UNREAD_ICON = new vscode.ThemeIcon('circle-small', DIMMED);

export function treeItem(node: TreeNode, fit: Fit, picks: ReadonlySet<string>): vscode.TreeItem {
  const name = nameOf(node);
  const { description, details } = rowText(node, fit);
  const item = new vscode.TreeItem(name);
  item.id = idOf(node);
  item.description = description;
  const uri = vscode.Uri.parse(node.uri);
  item.resourceUri = node.kind === 'skipped' ? uri.with({ scheme: DIMMED_SCHEME }) : uri;
  item.iconPath = iconOf(node, fit);
  item.tooltip = ['path' in node ? node.path : name, ...details].join('\n');
  item.accessibilityInformation = { label: `${name}. ${details.join(' ')}` };
  item.checkboxState = checkboxOf(node);
  item.contextValue = actionsOf(node, fit).join(' ');
  if (node.kind === 'folder') {
    const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    item.collapsibleState = startsOpen(node, picks) ? Expanded : Collapsed;
  } else if (hasText(node, fit)) {
    item.command = { command: 'contextFit.openFile', title: 'Open', arguments: [node.uri] };
  }
  return item;
}

function hasText(node: TreeNode, fit: Fit): boolean {
  return ['file', 'pending', 'unticked'].includes(node.kind) && !sourceRow(node, fit)?.isGroup;
}

function iconOf(node: TreeNode, fit: Fit): vscode.ThemeIcon {
  if (fit.problem?.kind === 'over-limit') return OVER_LIMIT_ICON;
  if (node.kind === 'skipped') return SKIPPED_ICON;
  const look = sourceRow(node, fit);
  if (look) return new vscode.ThemeIcon(look.icon);
  if (node.kind === 'empty' && (nothingWasRead(fit) || fit.pending)) return UNREAD_ICON;
  return isFolder(node) ? vscode.ThemeIcon.Folder : vscode.ThemeIcon.File;
}

/** There is no third state: a partly ticked folder is ticked, and its description says "3/12". */
function checkboxOf(node: TreeNode): vscode.TreeItem['checkboxState'] {
  const { ticked, unticked } = totalsAt(node);
  if (ticked + unticked === 0) return undefined;
  const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
  return {
    state: ticked > 0 ? Checked : Unchecked,
    tooltip: ticked > 0 ? 'Leave out of the pack' : 'Include in the pack',
    accessibilityInformation: { label: `Include ${nameOf(node)}` },
  };
}

/** The words of a row's `contextValue`. The menus in package.json look for them, and for a leading `canUnpin`. */
function actionsOf(node: TreeNode, fit: Fit): string[] {
  if (canIncludeAnyway(node)) return ['canInclude'];
  const isFile = hasText(node, fit) && !isOriginUri(node.uri);
  // A partial fit does not say what is pinned or map only.
  if (fit.pending || (node.kind !== 'file' && node.kind !== 'folder')) return isFile ? ['isFile'] : [];
  const { ticked, pinned, mapOnly } = totalsAt(node);
  // While the whole pack is map only, a row's own choice would change nothing.
  const byRow = !fit.request.settings.mapOnly;
  return [
    pinned < ticked && 'canPin',
    pinned > 0 && 'canUnpin',
    byRow && mapOnly < ticked && 'canMapOnly',
    byRow && mapOnly > 0 && 'canIncludeText',
    canCap(node) && 'canCap',
    isFile && 'isFile',
  ].filter((action) => action !== false);
}

function totalsAt(node: TreeNode): FolderTotals {
  return node.kind === 'folder' ? node.totals : totalsOfLeaves([node]);
}

/** Dims the names of skipped rows. */
export function registerDimming(): vscode.Disposable {
  return vscode.window.registerFileDecorationProvider({
    provideFileDecoration: ({ scheme }) =>
      scheme === DIMMED_SCHEME ? new vscode.FileDecoration(undefined, undefined, DIMMED) : undefined,
  });
}
