import { onTestFinished } from 'vitest';
import { createTemporaryFolder, type Files, removeFolder, runGit, writeFiles } from './files';

export { type Files, runGit, writeFiles };

/** A temporary folder that is removed when the test ends. */
export function folderWith(files: Files = {}): string {
  const folder = createTemporaryFolder();
  onTestFinished(() => removeFolder(folder));
  writeFiles(folder, files);
  return folder;
}

export function repositoryWith(files: Files = {}): string {
  const folder = folderWith(files);
  runGit(folder, 'init', '--quiet');
  return folder;
}
