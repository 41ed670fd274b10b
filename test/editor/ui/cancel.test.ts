import { afterAll, describe, expect, it } from 'vitest';
import { startEmbeddingsServer } from '../support/modelServers';
import { useEditor } from '../support/useEditor';

const server = await startEmbeddingsServer();
afterAll(() => server.close());

const code = Array.from({ length: 900 }, (_, n) => `function price${n}() {\n  return ${n};\n}\n`).join('');

// An endpoint that does not answer holds the count for as long as the test needs.
describe('a long count', () => {
  const editor = useEditor({
    files: { 'prices.js': code },
    settings: { 'contextFit.budget.tokens': 2_000 },
    machineSettings: {
      'contextFit.embeddings.api': 'openai',
      'contextFit.embeddings.url': server.url,
      'contextFit.embeddings.model': 'tiny',
    },
  });

  it('is cancelled and started again from either view', async () => {
    const { workbench } = editor;
    const files = editor.tree('Files');
    let letGo!: () => void;
    server.gate = new Promise((resolve) => (letGo = resolve));
    await workbench.runCommand('Context Fit: Add Workspace');
    await workbench.showViewContainer('Context Fit');
    const budget = await workbench.webview('Budget');
    const cancelled = files.pane.getByText('Counting was cancelled');
    await budget.getByRole('textbox').fill('Fix price7');

    await budget.getByRole('button', { name: 'Cancel counting' }).click();
    await cancelled.waitFor();
    expect(await files.labels()).toEqual(['prices.js']);
    await files.titleAction('Count Again');
    await cancelled.waitFor({ state: 'hidden' });

    await files.titleAction('Cancel Counting');
    await cancelled.waitFor();
    letGo();
    await budget.getByRole('button', { name: 'Count again' }).click();
    await budget.getByText('Most kept').waitFor();
  });
});
