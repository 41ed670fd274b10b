import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import path from 'node:path';
import { userCacheFolder } from '../paths';
import { findProgram, MissingToolError } from '../programs';

const EDITORS = ['code', 'electron', 'code-server'] as const;
type EditorKind = (typeof EDITORS)[number];

/** Picks an editor from what this machine has, without touching the network. */
export function chooseEditor(): EditorKind {
  const wanted = process.env.CONTEXT_FIT_EDITOR;
  if (wanted) {
    const kind = EDITORS.find((editor) => editor === wanted);
    if (!kind) throw new Error(`CONTEXT_FIT_EDITOR is "${wanted}". Use one of: ${EDITORS.join(', ')}.`);
    return kind;
  }
  // Without a display, `code` is a remote terminal's stub, which cannot load an extension from a folder.
  if (!hasDisplay()) return 'code-server';
  return findProgram('code') ? 'code' : 'electron';
}

export function installedCode(): string {
  const code = findProgram('code');
  if (!code) throw new MissingToolError("VS Code's `code` command is not on PATH.");
  return code;
}

/** The executable of a desktop VS Code of our own, downloaded on first use. */
export function downloadDesktopCode(): Promise<string> {
  return downloadAndUnzipVSCode({ cachePath: path.join(userCacheFolder(), 'vscode') });
}

function hasDisplay(): boolean {
  const { DISPLAY, SSH_CONNECTION, WAYLAND_DISPLAY } = process.env;
  if (process.platform === 'darwin' || process.platform === 'win32') return !SSH_CONNECTION;
  return Boolean(DISPLAY) || Boolean(WAYLAND_DISPLAY);
}
