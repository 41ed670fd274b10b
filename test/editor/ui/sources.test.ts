import { expect, test } from 'vitest';
import { useEditor } from '../support/useEditor';

const editor = useEditor({
  files: {
    'src/cart.js': 'export function total(cart) {\n  return cart.items.length;\n}\n',
    'src/shop.js': "import { total } from './cart.js';\ntotal({});\n",
    'notes.txt': 'No service knows this.\n',
  },
});

const TRACE = `TypeError: Cannot read properties of undefined (reading 'length')
    at total (file:///app/src/cart.js:2:21)
    at file:///app/src/shop.js:2:1
    at ModuleJob.run (node:internal/modules/esm/module_job:234:25)`;

test('debugs a stack trace with Add…, its source, and Copy', async () => {
  const { workbench, quickInput } = editor;
  await workbench.writeClipboard(TRACE);
  await workbench.runCommand('Context Fit: Add…');
  await quickInput.pick(/Files Named in Clipboard/, 'Files Named');
  const added = workbench.notification('Added the trace and 2 files (src/cart.js and src/shop.js)');
  await added.waitFor();
  const pack = await workbench.copiedBy(() => added.getByRole('button', { name: 'Copy' }).click());
  expect(pack).toMatch(/^<instructions>/);
  expect(pack).toContain(TRACE);
  expect(pack).toContain('return cart.items.length;');
});

test('offers the related code of a trace that leaves room', async () => {
  const { workbench } = editor;
  await workbench.runCommand('Context Fit: Clear Selection');
  await workbench.clearNotifications();
  await workbench.writeClipboard(
    'Error\n    at total (/app/src/cart.js:2:21)\n    at pay (/app/src/gone.js:1:1)',
  );
  await workbench.runCommand('Context Fit: Add Files Named in Clipboard');
  const added = workbench.notification('Not found here: src/gone.js');
  await added.waitFor();
  await added.getByRole('button', { name: 'Add Related Code' }).waitFor();
  await workbench.screenshot('offer-related');
});

test('adds that code', async () => {
  const { workbench } = editor;
  await workbench.notification('Not found here').getByRole('button', { name: 'Add Related Code' }).click();
  await workbench.notification('Added callers in src/shop.js.').waitFor();
  await workbench.screenshot('added-related');
});

test('finds no more the second time', async () => {
  const { workbench } = editor;
  await workbench.runCommand('Context Fit: Add Related Code');
  await workbench.notification('Found no related code that is not selected already.').waitFor();
});

test('says what a model asked for in vain', async () => {
  const { workbench } = editor;
  await workbench.writeClipboard('I need:\n- `src/cart.js:2-2,80-90`\n- `src/tax.js:1-20`');
  await workbench.runCommand('Context Fit: Copy Requested Ranges');
  await workbench
    .notification(/not one file: src\/tax.js. Past the end of the file: src\/cart.js:80-90. Copied/)
    .waitFor();
  await workbench.screenshot('requested-ranges');
  const pack = await workbench.readClipboard();
  expect(pack).toContain('[line 1 omitted]\n  return cart.items.length;\n[line 3 omitted]');
});

test('asks for a pattern, and names one that is not valid', async () => {
  const { workbench, quickInput } = editor;
  await workbench.runCommand('Context Fit: Add Files by Pattern…');
  await quickInput.widget.getByText('Globs with commas').waitFor();
  await quickInput.submit('src/[a');
  await workbench.notification('The pattern src/[a is not valid.').waitFor();
});

test('says so when no language service answers', async () => {
  const { workbench, explorer } = editor;
  await workbench.clearNotifications();
  await explorer.open('notes.txt');
  await workbench.runCommand('Context Fit: Add Files That Use File');
  await workbench.notification('No language service answered for notes.txt.').waitFor();
});
