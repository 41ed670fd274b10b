import * as vscode from 'vscode';
import { diskAnd } from '../../../node/platform/disk';
import { errorMessage, type FileChange, type FileSystem, type Stat } from '../../../node/platform/fileSystem';

const NODE_CODES: Readonly<Record<string, string>> = {
  FileNotFound: 'ENOENT',
  FileNotADirectory: 'ENOTDIR',
  FileIsADirectory: 'EISDIR',
  NoPermissions: 'EACCES',
};

/** Reads what only the editor can reach, such as a virtual workspace. */
export const editorFileSystem: FileSystem = {
  async stat(uri) {
    const { type, size, mtime } = await withNodeCodes(vscode.workspace.fs.stat(vscode.Uri.parse(uri)));
    return { kind: kindOf(type), size, stamp: `${mtime}:${size}` };
  },
  async list(uri) {
    const entries = await withNodeCodes(vscode.workspace.fs.readDirectory(vscode.Uri.parse(uri)));
    return entries.map(([name, type]) => ({
      name,
      kind: type & vscode.FileType.SymbolicLink ? 'link' : kindOf(type),
    }));
  },
  read: (uri) => withNodeCodes(vscode.workspace.fs.readFile(vscode.Uri.parse(uri))),
};

/** Uses the disk where it can, because the editor's file system cannot tell where a link leads. */
export const workspaceFileSystem = diskAnd(editorFileSystem);

function kindOf(type: vscode.FileType): Stat['kind'] {
  if (type & vscode.FileType.Directory) return 'folder';
  return type & vscode.FileType.File ? 'file' : 'special';
}

async function withNodeCodes<T>(operation: Thenable<T>): Promise<T> {
  try {
    return await operation;
  } catch (error) {
    const code = error instanceof vscode.FileSystemError ? NODE_CODES[error.code] : undefined;
    throw Object.assign(new Error(errorMessage(error)), { code: code ?? 'EIO' });
  }
}

export function watchFiles(
  pattern: vscode.GlobPattern,
  onChange: (uri: vscode.Uri, kind: FileChange['kind']) => void,
): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  watcher.onDidCreate((uri) => onChange(uri, 'created'));
  watcher.onDidChange((uri) => onChange(uri, 'changed'));
  watcher.onDidDelete((uri) => onChange(uri, 'deleted'));
  return watcher;
}

/** One watcher for each key that is wanted. */
export class Watchers implements vscode.Disposable {
  private readonly running = new Map<string, vscode.Disposable>();

  constructor(private readonly start: (key: string) => vscode.Disposable) {}

  get size(): number {
    return this.running.size;
  }

  /** Starts the watchers that are missing, and stops all others. */
  keepOnly(keys: readonly string[]): void {
    const wanted = new Set(keys);
    for (const [key, watcher] of this.running) {
      if (wanted.has(key)) continue;
      watcher.dispose();
      this.running.delete(key);
    }
    for (const key of wanted) if (!this.running.has(key)) this.running.set(key, this.start(key));
  }

  dispose(): void {
    this.keepOnly([]);
  }
}
