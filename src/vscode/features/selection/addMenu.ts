import * as vscode from 'vscode';
import { savedSets } from '../../services/savedSets';
import { separator } from '../../services/ui/input';
import { withoutIcons } from '../../services/ui/wording';
import { folderName } from '../../services/workspace/editorUris';

interface MenuItem extends vscode.QuickPickItem {
  readonly command?: string;
  readonly argument?: unknown;
}

/** More would bury the other sources; Load Set lists them all. */
const MOST_SETS_SHOWN = 5;

/** One list of all the ways to add something, each of which runs another command. */
export async function showAddMenu(): Promise<void> {
  const chosen = await vscode.window.showQuickPick(menuItems(), {
    title: 'Add to Context Fit',
    placeHolder: 'What should the model see?',
    matchOnDescription: true,
  });
  if (chosen?.command === undefined) return;
  await vscode.commands.executeCommand(`contextFit.${chosen.command}`, chosen.argument);
}

/** Only the commands that can work now are offered. */
async function menuItems(): Promise<MenuItem[]> {
  const hasFolder = Boolean(vscode.workspace.workspaceFolders?.length);
  const editor = vscode.window.activeTextEditor;
  const groups: Record<string, readonly (MenuItem | false)[]> = {
    files: [
      item('addOpenEditors', '$(files) Open Editors'),
      editor?.selection.isEmpty === false &&
        item('addSelection', '$(selection) Selected Lines', 'they follow your edits'),
      hasFolder && item('addWorkspace', '$(root-folder) Workspace'),
      hasFolder && item('addGlob', '$(search) Files by Pattern…', 'a glob, such as src/**/*.ts'),
      hasFolder && item('suggestFiles', '$(lightbulb) Files for a Task…', 'suggested for your question'),
      hasFolder &&
        item(
          'addRelated',
          '$(type-hierarchy) Related Code',
          'definitions, callers and tests of the selection',
        ),
      editor !== undefined && item('addImports', '$(references) Imports', 'of the active file'),
      editor !== undefined && item('addUsers', '$(references) Users', 'files that use the active file'),
      vscode.workspace.isTrusted &&
        item('addRemote', '$(repo) Remote Repository…', 'by its address, or owner/name'),
    ],
    'clipboard and problems': [
      hasFolder &&
        item('addClipboardPaths', '$(bug) Files Named in Clipboard', "a stack trace, or a model's list"),
      item('addClipboardText', '$(output) Clipboard Text', "such as a command's output"),
      item('addProblems', '$(warning) Problems', 'of the selected files'),
    ],
    git: hasFolder
      ? [
          item('reviewBranch', '$(git-pull-request) Review Branch…', 'its diff, files and commits'),
          item(
            'addChangedFiles',
            '$(source-control) Changed Files…',
            'uncommitted, staged, or since a branch',
          ),
          item('addDiff', '$(diff) Diff…', 'uncommitted, staged, or since a branch'),
          item('addLog', '$(git-commit) Git Log', 'recent commits'),
        ]
      : [],
    'saved sets': await setItems(),
    instructions: [item('choosePrompts', '$(note) Prompts…', 'review, explain, find the bug, your own')],
  };
  return Object.entries(groups).flatMap(([label, entries]) => {
    const offered = entries.filter((entry) => entry !== false);
    return offered.length > 0 ? [separator(label), ...offered] : [];
  });
}

async function setItems(): Promise<MenuItem[]> {
  const { sets, unreadable } = await savedSets();
  // Load Set on such a folder says what is wrong, and opens the sets file at the mistake.
  const mistakes = unreadable.map(({ folder, why }) => ({
    ...item('loadSet', '$(error) Fix Saved Sets', withoutIcons(folderName(folder) ?? '')),
    detail: withoutIcons(why),
    argument: { folder },
  }));
  if (sets.length === 0) return mistakes;
  return [
    ...mistakes,
    ...sets.slice(0, MOST_SETS_SHOWN).map((set) => ({
      ...item('loadSet', `$(library) Load ${withoutIcons(set.name)}`, 'in place of the selection'),
      argument: set,
    })),
    ...(sets.length > MOST_SETS_SHOWN ? [item('loadSet', '$(library) Load Set…')] : []),
    item('addSet', '$(library) Saved Set…', 'beside the selection, without crowding it out'),
  ];
}

function item(command: string, label: string, description?: string): MenuItem {
  return { command, label, description };
}
