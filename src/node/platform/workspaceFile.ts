import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import type * as z from 'zod/mini';
import { writeAtomically } from './writeAtomically';

const MAX_WORKSPACES = 50;

/** A value for each workspace, as private JSON in a folder of ours. The workspaces written longest ago are dropped. */
export class WorkspaceFile<T> {
  private readonly path: string;

  constructor(
    private readonly folder: string,
    roots: readonly string[],
    private readonly schema: z.ZodMiniType<T>,
  ) {
    this.path = join(
      folder,
      `${createHash('sha256').update(roots.join('\n')).digest('hex').slice(0, 32)}.json`,
    );
  }

  exists(): boolean {
    return fs.existsSync(this.path);
  }

  /** Undefined if there is none, or it is damaged or of another version. */
  read(): T | undefined {
    try {
      return this.schema.parse(JSON.parse(fs.readFileSync(this.path, 'utf8')));
    } catch {
      return undefined;
    }
  }

  write(value: T): void {
    const isNew = !this.exists();
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeAtomically(this.path, JSON.stringify(value), { mode: 0o600 });
    if (isNew) this.dropOldest();
  }

  remove(): void {
    fs.rmSync(this.path, { force: true });
  }

  private dropOldest(): void {
    const files = fs.readdirSync(this.folder).map((name) => {
      const path = join(this.folder, name);
      return { path, written: fs.statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 };
    });
    for (const { path } of files.sort((a, b) => b.written - a.written).slice(MAX_WORKSPACES))
      fs.rmSync(path, { force: true });
  }
}
