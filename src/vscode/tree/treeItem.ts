import * as vscode from 'vscode';
import type { Fit } from '../liveFit';
import { DIMMED, dimmedUri } from './dimming';
import { rowText } from './rowText';
import { canIncludeAnyway, isFolder, nameOf, startsOpen, type TreeNode } from './treeModel';

const SKIPPED_ICON = new vscode.ThemeIcon('circle-slash', DIMMED);
const OVER_LIMIT_ICON = new vscode.ThemeIcon('warning');

export function treeItem(node: TreeNode, fit: Fit, picks: ReadonlySet<string>): vscode.TreeItem {
  const name = nameOf(node);
  const { description, details } = rowText(node, fit);
  const item = new vscode.TreeItem(name);
  item.id = node.uri;
  item.description = description;
  const uri = vscode.Uri.parse(node.uri);
  item.resourceUri = node.kind === 'skipped' ? dimmedUri(uri) : uri;
  item.iconPath = fit.problem?.kind === 'over-limit' ? OVER_LIMIT_ICON : iconOf(node);
  item.tooltip = ['path' in node ? node.path : name, ...details].join('\n');
  item.accessibilityInformation = { label: `${name}. ${details.join(' ')}` };
  item.checkboxState = checkboxOf(node);
  item.contextValue = actionsOf(node, fit).join(' ');
  if (node.kind === 'folder') {
    const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
    item.collapsibleState = startsOpen(node, picks) ? Expanded : Collapsed;
  } else if (node.kind === 'file' || node.kind === 'unticked') {
    item.command = { command: 'contextFit.openFile', title: 'Open', arguments: [node.uri] };
  }
  return item;
}

function iconOf(node: TreeNode): vscode.ThemeIcon {
  if (node.kind === 'skipped') return SKIPPED_ICON;
  return isFolder(node) ? vscode.ThemeIcon.Folder : vscode.ThemeIcon.File;
}

/** There is no third state: a partly ticked folder is ticked, and its description says "3/12". */
function checkboxOf(node: TreeNode): vscode.TreeItem['checkboxState'] {
  const { ticked, unticked } =
    node.kind === 'folder'
      ? node.totals
      : { ticked: Number(node.kind === 'file'), unticked: Number(node.kind === 'unticked') };
  if (ticked + unticked === 0) return undefined;
  const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
  return {
    state: ticked > 0 ? Checked : Unchecked,
    tooltip: ticked > 0 ? 'Leave out of the pack' : 'Include in the pack',
    accessibilityInformation: { label: `Include ${nameOf(node)}` },
  };
}

/** The manifest's menus look for these words, and for `canUnpin` as the first. */
function actionsOf(node: TreeNode, fit: Fit): string[] {
  if (canIncludeAnyway(node)) return ['canInclude'];
  if (node.kind !== 'file' && node.kind !== 'folder') return [];
  const { ticked, pinned, mapOnly } =
    node.kind === 'folder'
      ? node.totals
      : { ticked: 1, pinned: Number(node.pinned), mapOnly: Number(node.mapOnly ?? false) };
  // While the whole pack is map only, a row's own choice would change nothing.
  const byRow = !fit.request.settings.mapOnly;
  return [
    pinned < ticked && 'canPin',
    pinned > 0 && 'canUnpin',
    byRow && mapOnly < ticked && 'canMapOnly',
    byRow && mapOnly > 0 && 'canIncludeText',
  ].filter((action) => action !== false);
}
