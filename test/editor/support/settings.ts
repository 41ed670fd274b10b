import { writeFiles } from '../../support/files';

export type Settings = Record<string, unknown>;

/** Keeps the workbench still, and keeps edits unsaved as they are on the desktop. */
const QUIET: Settings = {
  'editor.minimap.enabled': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.openRepositoryInParentFolders': 'never',
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'workbench.colorTheme': 'Dark Modern',
  'workbench.editor.useModal': 'off',
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

export function writeUserSettings(userDataFolder: string, settings: Settings = {}, machine?: Settings) {
  writeFiles(userDataFolder, {
    'User/settings.json': JSON.stringify({ ...QUIET, ...settings }, null, 2),
    ...(machine && { 'Machine/settings.json': JSON.stringify(machine, null, 2) }),
  });
}
