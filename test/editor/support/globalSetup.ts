import path from 'node:path';
import type { TestProject } from 'vitest/node';
import { writeVsix } from '../../../scripts/build/vsix';
import { ensureChromium, ensureCodeServer } from '../../../scripts/install';
import { createTemporaryFolder, removeFolder } from '../../support/files';

declare module 'vitest' {
  interface ProvidedContext {
    vsix: string;
  }
}

/** Installs the tools and packages the extension, once for all the UI tests of a run. */
export default async function setup(project: TestProject) {
  await ensureCodeServer();
  await ensureChromium();
  const folder = createTemporaryFolder();
  const vsix = path.join(folder, 'context-fit.vsix');
  await writeVsix(vsix);
  project.provide('vsix', vsix);
  return () => removeFolder(folder);
}
