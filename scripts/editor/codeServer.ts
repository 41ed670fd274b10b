import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { ensureCodeServer } from '../install';

const START_TIMEOUT_MS = 60_000;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface CodeServerOptions {
  /** Holds the configuration, the user data (`data`) and the installed extensions (`extensions`). */
  readonly home: string;
  /** `false` lets any local process in, which is right only for the length of a test. */
  readonly password: string | false;
  readonly vsixFiles: readonly string[];
  readonly workspaceTrust: boolean;
  /** Default: any free port. */
  readonly port?: number;
  /** The editor's `XDG_CACHE_HOME`. Default: the user's. */
  readonly cacheHome?: string;
}

export interface CodeServer {
  /** Such as `http://127.0.0.1:41234`. */
  readonly origin: string;
  /** Resolves when the server has ended, with all that it printed. */
  readonly ended: Promise<string>;
  readonly stop: () => Promise<void>;
}

/** Serves VS Code on loopback. It ends, extension hosts included, when this process does. */
export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const { node, args, env } = await prepareCommand(options);
  for (const vsix of options.vsixFiles) {
    await promisify(execFile)(node, [...args, '--force', '--install-extension', vsix], { env });
  }

  const address = `127.0.0.1:${options.port ?? 0}`;
  args.push('--bind-addr', address, '--disable-telemetry', '--disable-update-check', '--disable-proxy');
  if (!options.workspaceTrust) args.push('--disable-workspace-trust');
  const server = spawn(node, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  await once(server, 'spawn');
  const kill = killGroupOnExit(Number(server.pid));

  let log = '';
  const ended = once(server, 'exit').then(() => log);
  const stop = async (): Promise<void> => {
    kill();
    await ended;
  };
  const timer = setTimeout(kill, START_TIMEOUT_MS);
  const origin = await new Promise<string | undefined>((resolve) => {
    for (const stream of [server.stdout, server.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        log += text;
        const listening = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(log)?.[1];
        if (listening) resolve(listening);
      });
    }
    void ended.then(() => resolve(undefined));
  });
  clearTimeout(timer);
  if (origin) return { origin, ended, stop };
  await stop();
  throw new Error(`code-server did not start:\n${log}`);
}

async function prepareCommand(
  options: CodeServerOptions,
): Promise<{ node: string; args: string[]; env: NodeJS.ProcessEnv }> {
  const { home, password, cacheHome = process.env.XDG_CACHE_HOME } = options;
  const prefix = await ensureCodeServer();
  const config = path.join(home, 'config.yaml');
  await mkdir(home, { recursive: true });
  const auth = password === false ? { auth: 'none' } : { auth: 'password', password };
  await writeFile(config, JSON.stringify(auth), { mode: 0o600 });

  // These would override our address and password, or hand the command to the editor that we run inside.
  const overriding = /^(PORT|(HASHED_)?PASSWORD|(CODE_SERVER|VSCODE)_.*)$/;
  const inherited = Object.entries(process.env).filter(([name]) => !overriding.test(name));
  return {
    // The wrapper script takes `node` from PATH, and under Node 20 no extension activates.
    node: path.join(prefix, 'bin/node'),
    args: [
      path.join(prefix, 'share/code-server/out/node/entry.js'),
      ...['--config', config],
      ...['--user-data-dir', path.join(home, 'data')],
      ...['--extensions-dir', path.join(home, 'extensions')],
    ],
    env: { ...Object.fromEntries(inherited), EXTENSIONS_GALLERY: '{}', XDG_CACHE_HOME: cacheHome },
  };
}

/** Extension hosts outlive both the browser and the server, so the whole process group has to go. */
function killGroupOnExit(pid: number): () => void {
  const exit = (signal: NodeJS.Signals): never => process.exit(128 + constants.signals[signal]);
  const kill = (): void => {
    process.off('exit', kill);
    for (const signal of STOP_SIGNALS) process.off(signal, exit);
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      // The group has already ended.
    }
  };
  process.on('exit', kill);
  for (const signal of STOP_SIGNALS) process.on(signal, exit);
  return kill;
}
