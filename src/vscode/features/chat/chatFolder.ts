// Chats are in the global storage. The editor's storage for a workspace will not do: in a browser it
// moves with the server's port, and whenever an older extension host still holds it.
import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';

export interface ChatPlaces {
  readonly globalStorage: string;
  /** The extension's storage for this workspace, `workspaceStorage/ID/EXTENSION`. */
  readonly workspaceStorage?: string;
  /** The URI of the saved workspace file, or else of the first folder. */
  readonly workspace?: string;
  readonly inBrowser: boolean;
}

const LAST_PORT = 65_535;
const HASH_SEED = 149_417;

/** The folder of this workspace's chats. Those that 0.1.0 stored are moved there first. */
export function chatFolder(places: ChatPlaces, onError: (path: string, error: unknown) => void): string {
  const { globalStorage, workspace } = places;
  const name = workspace && createHash('sha256').update(workspace).digest('hex').slice(0, 32);
  const folder = join(globalStorage, 'chats', name ?? '');
  for (const old of oldFolders(places)) {
    for (const file of namesIn(old).filter((file) => file.endsWith('.json'))) {
      try {
        move(join(old, file), folder);
      } catch (error) {
        onError(join(old, file), error);
      }
    }
  }
  return folder;

  function oldFolders({ workspaceStorage, inBrowser }: ChatPlaces): string[] {
    if (workspaceStorage === undefined) return [];
    const root = dirname(dirname(workspaceStorage));
    const chatsOf = (id: string): string => join(root, id, basename(workspaceStorage), 'chats');
    const ownId = withoutSuffix(basename(dirname(workspaceStorage)));
    const stored = namesIn(root).filter((id) => fs.existsSync(chatsOf(id)));
    const ids = stored.map(withoutSuffix);
    const others = inBrowser && workspace && ids.length > 0 ? idsAtAnyPort(workspace, ids) : [];
    return stored.filter((id) => [ownId, ...others].includes(withoutSuffix(id))).map(chatsOf);
  }

  function namesIn(path: string): string[] {
    try {
      return fs.readdirSync(path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') onError(path, error);
      return [];
    }
  }
}

/** Not a rename, which fails across disks and replaces a chat of the same name. */
function move(path: string, folder: string): void {
  const target = join(folder, basename(path));
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (!fs.existsSync(target)) fs.copyFileSync(path, target);
  else if (!fs.readFileSync(target).equals(fs.readFileSync(path)))
    fs.copyFileSync(path, join(folder, `${randomUUID()}.json`));
  fs.rmSync(path, { force: true });
}

/** The editor adds -1 to -9 to an id that is in use. An id may itself begin with a minus. */
function withoutSuffix(id: string): string {
  return id.replace(/(?<=.)-[1-9]$/, '');
}

/** Those of `ids` that a browser on loopback gives `workspace`. An id is a hash of its address, and nothing records the port. */
function idsAtAnyPort(workspace: string, ids: readonly string[]): string[] {
  const wanted = new Map(ids.map((id) => [Number.parseInt(id, 16), id]));
  const path = workspace.replace(/^file:\/\//, '');
  const found: string[] = [];
  for (const host of ['127.0.0.1', 'localhost']) {
    const origin = hash(`vscode-remote://${host}:`, HASH_SEED);
    for (let port = 1; port <= LAST_PORT; port++) {
      const id = wanted.get(hash(path, hash(String(port), origin)));
      if (id !== undefined) found.push(id);
    }
  }
  return found;
}

/** The polynomial string hash that the editor uses for those ids. */
function hash(text: string, start: number): number {
  let value = start;
  for (let at = 0; at < text.length; at++) value = (Math.imul(value, 31) + text.charCodeAt(at)) | 0;
  return value;
}
