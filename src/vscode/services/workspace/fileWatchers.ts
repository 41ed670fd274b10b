import * as vscode from 'vscode';
import type { FileChange } from '../../../node/platform/fileSystem';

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
