import * as esbuild from 'esbuild';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT, userCacheFolder } from '../../../scripts/paths';
import { findProgram, runProgram } from '../../../scripts/programs';

const REPOMIX_VERSION = '1.19.0';
export const DIST = join(ROOT, 'dist');

/** Inside the checkout's packages, so that a probe finds the peers there. */
const PROBES = join(ROOT, 'node_modules/.cache/context-fit-bench');

/** A whole process: its time from start to exit, and its peak memory. */
export function measured(scratch: string, args: string[], env: Record<string, string> = {}) {
  const [reporter, peak] = [join(scratch, 'peak.cjs'), join(scratch, 'peak.txt')];
  const report = `require('node:fs').writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS))`;
  writeFileSync(
    reporter,
    `if (require('node:worker_threads').isMainThread) process.on('exit', () => ${report});`,
  );
  // Extra certificates would add the same 50 ms to the start of every Node process.
  const started = performance.now();
  node(['--require', reporter, ...args], {
    cwd: scratch,
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
  });
  return { ms: performance.now() - started, bytes: Number(readFileSync(peak, 'utf8')) * 1024 };
}

/** Bundles a script of this folder as the product is bundled. Each call runs it afresh and gives what it prints. */
export function probe<T>(name: string) {
  const outfile = join(PROBES, `${name}.cjs`);
  const entryPoints = [join(import.meta.dirname, 'probes', `${name}.ts`)];
  esbuild.buildSync({ entryPoints, outfile, bundle: true, platform: 'node', external: ['gpt-tokenizer'] });
  return (...args: string[]): T => JSON.parse(node([outfile, DIST, ...args]));
}

/** Outside the checkout: it asks for Node 22, and nothing else needs it. */
export async function ensureRepomix() {
  const prefix = join(userCacheFolder(), `repomix-${REPOMIX_VERSION}`);
  const program = join(prefix, 'node_modules/repomix/bin/repomix.cjs');
  if (existsSync(program)) return program;
  await mkdir(prefix, { recursive: true });
  const flags = ['--prefix', prefix, '--loglevel=error', '--ignore-scripts', '--no-audit', '--no-fund'];
  const stdio = ['ignore', 'ignore', 'inherit'] as const;
  await runProgram(findProgram('npm') ?? 'npm', ['install', ...flags, `repomix@${REPOMIX_VERSION}`], {
    stdio: [...stdio],
  });
  return program;
}

function node(args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { ...options, encoding: 'utf8' });
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed:\n${stderr}`);
  return stdout;
}
