import * as vscode from 'vscode';
import type { Commands } from '../../commands';
import { folderName, savedSets } from '../../services/savedSets/savedSets';
import { withoutIcons } from '../../services/ui/wording';

interface Source extends vscode.QuickPickItem {
  readonly command?: string;
  readonly argument?: unknown;
}

/** More would bury the other sources; Load Set lists them all. */
const MOST_SETS_SHOWN = 5;

export const addSourceCommands: Commands = {
  'contextFit.addSource': async () => {
    const chosen = await vscode.window.showQuickPick(sources(), {
      title: 'Add to Context Fit',
      placeHolder: 'What should the model see?',
      matchOnDescription: true,
    });
    if (chosen?.command === undefined) return;
    await vscode.commands.executeCommand(`contextFit.${chosen.command}`, chosen.argument);
  },
};

/** Only what can work now is offered. */
async function sources(): Promise<Source[]> {
  const hasFolder = Boolean(vscode.workspace.workspaceFolders?.length);
  const editor = vscode.window.activeTextEditor;
  const groups: Record<string, readonly (Source | false)[]> = {
    files: [
      source('addOpenEditors', '$(files) Open Editors'),
      editor?.selection.isEmpty === false &&
        source('addSelection', '$(selection) Selected Lines', 'they follow your edits'),
      hasFolder && source('addWorkspace', '$(root-folder) Workspace'),
      hasFolder && source('addGlob', '$(search) Files by Pattern…', 'a glob, such as src/**/*.ts'),
      hasFolder && source('suggestFiles', '$(lightbulb) Files for a Task…', 'suggested for your question'),
      editor !== undefined && source('addImports', '$(references) Imports', 'of the active file'),
      editor !== undefined && source('addUsers', '$(references) Users', 'files that use the active file'),
    ],
    'clipboard and problems': [
      hasFolder &&
        source('addClipboardPaths', '$(bug) Files Named in Clipboard', "a stack trace, or a model's list"),
      source('addClipboardText', '$(output) Clipboard Text', "such as a command's output"),
      source('addProblems', '$(warning) Problems', 'of the selected files'),
    ],
    git: hasFolder
      ? [
          source('reviewBranch', '$(git-pull-request) Review Branch…', 'its diff, files and commits'),
          source(
            'addChangedFiles',
            '$(source-control) Changed Files…',
            'uncommitted, staged, or since a branch',
          ),
          source('addDiff', '$(diff) Diff…', 'uncommitted, staged, or since a branch'),
          source('addLog', '$(git-commit) Git Log', 'recent commits'),
        ]
      : [],
    'saved sets': await setSources(),
    instructions: [source('choosePrompts', '$(note) Prompts…', 'review, explain, find the bug, your own')],
  };
  return Object.entries(groups).flatMap(([label, entries]) => {
    const offered = entries.filter((entry) => entry !== false);
    return offered.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...offered] : [];
  });
}

async function setSources(): Promise<Source[]> {
  const { sets, unread } = await savedSets();
  // Loading from such a folder says what is wrong, and opens its file there.
  const mistakes = unread.map(({ folder, why }) => ({
    ...source('loadSet', '$(error) Fix Saved Sets', withoutIcons(folderName(folder) ?? '')),
    detail: withoutIcons(why),
    argument: { folder },
  }));
  if (sets.length === 0) return mistakes;
  return [
    ...mistakes,
    ...sets.slice(0, MOST_SETS_SHOWN).map((set) => ({
      ...source('loadSet', `$(library) Load ${withoutIcons(set.name)}`, 'in place of the selection'),
      argument: set,
    })),
    ...(sets.length > MOST_SETS_SHOWN ? [source('loadSet', '$(library) Load Set…')] : []),
    source('addSet', '$(library) Saved Set…', 'beside the selection, without crowding it out'),
  ];
}

function source(command: string, label: string, description?: string): Source {
  return { command, label, description };
}
