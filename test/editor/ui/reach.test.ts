// Code that is not among the open files: another repository's, a past commit's, and an installed package's.
import { expect, test, vi } from 'vitest';
import { uriOfPath } from '../../../src/node/platform/disk';
import { commit, onMain } from '../../node/sources/git/repositories';
import { writeFiles } from '../../support/files';
import { blocksOf } from '../../support/packs';
import { useEditor } from '../support/useEditor';

vi.stubEnv('GIT_ALLOW_PROTOCOL', 'file');

const editor = useEditor({ files: { 'src/cart.js': 'one();\n' } });

/** Copies from the message that confirms an addition, and starts afresh. */
async function packedAfter(confirmation: string, screenshot: string) {
  const { workbench } = editor;
  const copy = workbench.notification(confirmation).getByRole('button', { name: 'Copy', exact: true });
  const pack = await workbench.copiedBy(() => copy.click());
  await workbench.showViewContainer('Context Fit');
  await workbench.screenshot(screenshot);
  await workbench.runCommand('Context Fit: Clear Selection');
  await workbench.clearNotifications();
  return [...blocksOf(pack)];
}

test('adds a remote repository by its address', async () => {
  const { workbench, quickInput } = editor;
  const remote = onMain({ 'lib/a.js': 'remote();\n', 'yarn.lock': 'locked\n' });
  await workbench.runCommand('Context Fit: Add Remote Repository…');
  await quickInput.widget.getByText('A git URL').waitFor();
  await quickInput.submit(`${uriOfPath(remote)}#main`);
  await workbench.notification('(2 files)').waitFor();
  await workbench.runCommand('Context Fit: Clear Cache');
  await workbench.notification('Remote repositories stay').waitFor();
  expect(await packedAfter('(2 files)', 'remote')).toEqual([
    [expect.stringMatching(/@main\)\/lib\/a\.js$/), 'remote();\n'],
  ]);
});

test('reviews one commit, with its file as it was then', async () => {
  const { workbench, quickInput, folder } = editor;
  for (const word of ['one', 'two', 'three'])
    commit(folder, { 'src/cart.js': `${word}();\n` }, `Call ${word}`);
  await workbench.runCommand('Context Fit: Review Branch…');
  await quickInput.row('One Commit…').click();
  await quickInput.row(/Call two/).waitFor();
  await workbench.screenshot('one-commit');
  await quickInput.row(/Call two/).click();
  const blocks = await packedAfter('Added the diff and log of', 'past-commit');
  expect(blocks).toContainEqual([
    expect.stringMatching(/^\(files after \w+\)\/src\/cart\.js$/),
    '1|two();\n',
  ]);
});

test('offers the frames of a trace that ends in a package', async () => {
  const { workbench, folder } = editor;
  writeFiles(folder, { 'node_modules/db/query.js': 'throw new Error();\n' });
  await workbench.writeClipboard(
    'Error\n    at query (/app/node_modules/db/query.js:1:1)\n    at total (/app/src/cart.js:1:1)',
  );
  await workbench.runCommand('Context Fit: Add Files Named in Clipboard');
  const offer = workbench.notification('The trace ends in an installed package: db/query.js.');
  await offer.waitFor();
  await workbench.screenshot('offer-frames');
  await offer.getByRole('button', { name: 'Add Those Frames' }).click();
  const blocks = await packedAfter('Added the lines around the frames', 'frames');
  expect(blocks).toContainEqual(['node_modules/db/query.js', 'throw new Error();\n']);
});
