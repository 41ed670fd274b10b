import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { chatFolder, type ChatPlaces } from '../../../../src/vscode/features/chat/chatFolder';
import { type Files, folderWith, writeFiles } from '../../../support/folders';

/** Ids of /shop at 127.0.0.1:41234, 127.0.0.1:35007 and localhost:8080. The UI test checks the hash against the editor. */
const [SHOP, SHOP_EARLIER, SHOP_BY_NAME] = ['-3fc4749a', '-4c52ab59', '-7273bf0c'];
const OTHER_FOLDER = '-3fcc1fee';

const old = (id: string, name: string) => `workspaceStorage/${id}/ours/chats/${name}.json`;

function profileWith(files: Files) {
  const user = folderWith(files);
  const onError = vi.fn();
  const open = (id: string, places: Partial<ChatPlaces> = {}) => {
    const workspaceStorage = join(user, 'workspaceStorage', id, 'ours');
    const usual = { globalStorage: join(user, 'global'), workspace: 'file:///shop', inBrowser: true };
    return chatFolder({ ...usual, workspaceStorage, ...places }, onError);
  };
  return { user, open, onError };
}

const texts = (folder: string) =>
  readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), 'utf8'))
    .sort();

test("the folder depends on the workspace, not on the editor's storage for it", () => {
  const { user, open, onError } = profileWith({});
  expect(open(`${SHOP}-1`)).toBe(open(SHOP_EARLIER));
  expect(open(SHOP, { workspace: 'file:///shop2' })).not.toBe(open(SHOP));
  expect(open('', { workspace: undefined, workspaceStorage: undefined })).toBe(join(user, 'global/chats'));
  expect(onError).not.toHaveBeenCalled();
});

test("chats of 0.1.0 come from every port and every extension host, and no other workspace's do", () => {
  const { user, open } = profileWith({
    [old(SHOP, 'a')]: 'first host',
    [old(`${SHOP}-1`, 'b')]: 'second host',
    [old(`${SHOP_EARLIER}-2`, 'c')]: 'other port',
    [old(SHOP_BY_NAME, 'd')]: 'by name',
    [old(OTHER_FOLDER, 'e')]: 'not ours',
  });
  expect(texts(open(`${SHOP}-1`))).toEqual(['by name', 'first host', 'other port', 'second host']);
  expect(readdirSync(join(user, old(SHOP, 'a'), '..'))).toEqual([]);
  expect(readFileSync(join(user, old(OTHER_FOLDER, 'e')), 'utf8')).toBe('not ours');
});

test('on the desktop, only the id of the workspace counts', () => {
  const { open } = profileWith({ [old('9f3a', 'a')]: 'ours', [old(SHOP, 'b')]: 'of a browser' });
  expect(texts(open('9f3a', { inBrowser: false }))).toEqual(['ours']);
});

test('a chat that 0.1.0 writes again is kept beside the moved one, unless it is the same', () => {
  const { user, open } = profileWith({ [old(SHOP, 'a')]: 'one', [old(SHOP, 'b')]: 'same' });
  open(SHOP);
  writeFiles(user, { [old(SHOP, 'a')]: 'two', [old(SHOP, 'b')]: 'same' });
  expect(texts(open(SHOP))).toEqual(['one', 'same', 'two']);
});

test('a chat that cannot be moved is reported and stays', () => {
  const { user, open, onError } = profileWith({ [old(SHOP, 'a')]: 'kept', global: 'a file' });
  open(SHOP);
  expect(onError).toHaveBeenCalledExactlyOnceWith(join(user, old(SHOP, 'a')), expect.any(Error));
  expect(readFileSync(join(user, old(SHOP, 'a')), 'utf8')).toBe('kept');
});
