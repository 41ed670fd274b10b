import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { basename, join, resolve } from 'node:path';
import { defaultOf, type FitSettings, readOptions, TOOL_OPTIONS } from '../../src/engine/model/options';
import { add, EMPTY_SELECTION } from '../../src/engine/selection/selection';
import { AGENT_TOOLS } from '../../src/engine/tools/definitions';
import { LocalPacker } from '../../src/node/packer/localPacker';
import type { PackRequest } from '../../src/node/packer/packer';
import { DISK, uriOfPath } from '../../src/node/platform/disk';
import type { Workspace } from '../../src/node/sources/source';
import type { ToolRequest } from '../../src/node/tools/accessScope';
import { settingsWith } from './packs';

export const DIST = resolve(import.meta.dirname, '../../dist');
export const CLI = join(DIST, 'cli.js');

/** Runs the built command line in `folder`. */
export function cli(folder: string, args: string[], options: SpawnSyncOptions & { wrapper?: string[] } = {}) {
  const [program, ...rest] = [...(options.wrapper ?? []), process.execPath, CLI, ...args];
  const run = spawnSync(program, rest, { cwd: folder, maxBuffer: 1 << 28, ...options });
  return { code: run.status, out: String(run.stdout), err: String(run.stderr) };
}

export function localPacker(): LocalPacker {
  return new LocalPacker({ fileSystem: DISK, assets: DIST });
}

export interface RequestOptions {
  /** Relative to the root; the root itself by default. */
  picks?: string[];
  workspace?: Partial<Workspace>;
  settings?: Partial<FitSettings>;
}

export function requestFor(
  root: string,
  { picks = ['.'], workspace, settings = {} }: RequestOptions = {},
): PackRequest {
  return {
    selection: add(
      EMPTY_SELECTION,
      picks.map((pick) => uriOfPath(resolve(root, pick))),
    ),
    workspace: {
      roots: [{ uri: uriOfPath(root), name: basename(root) }],
      trusted: true,
      unsaved: {},
      ...workspace,
    },
    settings: settingsWith(settings),
  };
}

/** Each file's path, with its reason if it was skipped. */
export async function outcomes(root: string, options?: RequestOptions): Promise<Record<string, string>> {
  const { files, skipped } = (await localPacker().pack(requestFor(root, options))).report;
  return Object.fromEntries([
    ...files.map((file) => [file.path, 'packed']),
    ...skipped.map((file) => [file.path + (file.folder ? '/' : ''), file.reason]),
  ]);
}

export function toolRequest(request: PackRequest, name: string, input: unknown): ToolRequest {
  return {
    ...request,
    call: { name, input },
    offered: AGENT_TOOLS,
    caps: readOptions(TOOL_OPTIONS, defaultOf),
    ceiling: { tokens: 100_000 },
  };
}
