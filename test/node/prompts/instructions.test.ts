import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BUILT_IN_PROMPTS, promptFor } from '../../../src/engine/model/prompts';
import { DISK, uriOfPath } from '../../../src/node/platform/disk';
import { instructionsOf, promptFiles } from '../../../src/node/prompts/prompts';
import { folderWith, writeFiles } from '../../support/folders';
import { fakeGithubToken } from '../../support/secrets';

const FILE = '.github/prompts/review.prompt.md';

function instructions(folder: string, ids: string[], own = {}) {
  const workspace = { roots: [{ uri: uriOfPath(folder), name: 'p' }] };
  return instructionsOf({ prompts: ids.map((id) => promptFor(id, own)), settings: {}, workspace }, DISK);
}

describe('prompts', () => {
  it('come in the chosen order, from the settings, the built-in ones and files', async () => {
    const folder = folderWith({ [FILE]: '\ufeff---\r\nmode: ask\r\n---\r\nOurs.\r\n\r\n---\r\nMore.\r\n' });
    expect(await instructions(folder, ['bug', 'review', 'review.prompt.md'], { bug: 'Mine.' })).toBe(
      `Mine.\n\n${BUILT_IN_PROMPTS.review.text}\n\nOurs.\n\n---\nMore.`,
    );
  });

  it('are read afresh, and redacted', async () => {
    const folder = folderWith({ [FILE]: 'Old.' });
    expect(await instructions(folder, ['review.prompt.md'])).toBe('Old.');
    const token = fakeGithubToken();
    writeFiles(folder, { [FILE]: `New ${token}` });
    const text = await instructions(folder, ['review.prompt.md', 'own'], { own: `Own ${token}` });
    expect(text).toMatch(/^New .+\n\nOwn .+$/);
    expect(text).not.toContain(token);
  });

  it.each([[[]], [[{ text: 'First.' }]]])(
    'come before the instructions, which are redacted too: %j',
    async (prompts) => {
      const token = fakeGithubToken();
      const settings = { instructions: `Use ${token} here.` };
      const text = await instructionsOf({ prompts, settings, workspace: { roots: [] } }, DISK);
      expect(text).toMatch(/^(First\.\n\n)?Use .+ here\.$/);
      expect(text).not.toContain(token);
    },
  );

  it.each([
    ['is larger than 100 KB', 'word '.repeat(30_000)],
    ['holds no instructions', '---\nmode: ask\n---\n'],
    ['is not text', new Uint8Array([137, 80, 78, 71, 0, 0, 0, 0, 1, 2])],
  ])('refuse a file that %s', async (cause, content) => {
    await expect(instructions(folderWith({ [FILE]: content }), ['review.prompt.md'])).rejects.toMatchObject({
      kind: 'bad-source',
      message: `The prompt file review.prompt.md ${cause}.`,
    });
  });

  it.each(['gone', 'constructor', '../../notes'])('say that %s does not exist', async (id) => {
    const folder = folderWith({ [FILE]: 'Ours.', 'notes.prompt.md': 'Elsewhere.' });
    await expect(instructions(folder, [id])).rejects.toThrow(`The prompt "${id}" does not exist.`);
  });

  it('follow a link only within the workspace', async () => {
    const folder = folderWith({ [FILE]: 'Ours.' });
    const outside = folderWith({ 'prompts/private.prompt.md': 'Private.' });
    symlinkSync(join(folder, FILE), join(folder, '.github/prompts/in.prompt.md'));
    symlinkSync(join(outside, 'prompts/private.prompt.md'), join(folder, '.github/prompts/out.prompt.md'));
    expect(await instructions(folder, ['in'])).toBe('Ours.');
    await expect(instructions(folder, ['out'])).rejects.toThrow('leads out of the workspace');

    const linked = folderWith();
    symlinkSync(outside, join(linked, '.github'));
    await expect(instructions(linked, ['private'])).rejects.toThrow('leads out of the workspace');
  });

  it('with one name in two folders are told apart', async () => {
    const folders = [
      folderWith({ [FILE]: 'A', '.github/prompts/notes.md': '' }),
      folderWith(),
      folderWith({ [FILE]: 'B' }),
    ];
    const files = await promptFiles(folders.map(uriOfPath), DISK);
    expect(files.map(({ name }) => name)).toEqual(['review', `${basename(folders[2])}/review`]);
  });
});
