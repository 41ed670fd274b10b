import { afterAll, beforeAll, beforeEach, inject } from 'vitest';
import { type Editor, type EditorOptions, launchEditor } from './editor';

/**
 * One editor for the tests of the enclosing file or `describe`. The result is filled in before the first
 * test, so read its fields inside tests. A failed test leaves a screenshot in .cache/screenshots.
 * Each test goes on from the one before, so those after a failure are skipped.
 */
export function useEditor(options: EditorOptions = {}) {
  const editor = {} as Editor;
  beforeAll(async () => {
    Object.assign(editor, await launchEditor(inject('vsix'), options));
  });
  let failed: string | undefined;
  beforeEach(({ task, onTestFailed, skip }) => {
    if (failed !== undefined) skip(`"${failed}" failed`);
    onTestFailed(async () => {
      failed = task.name;
      const name = `failed-${task.name.replace(/\W+/g, '-').slice(0, 80)}`;
      console.error(`Screenshot: ${await editor.workbench.screenshot(name)}`);
    });
  });
  afterAll(() => editor.close?.());
  return editor;
}
