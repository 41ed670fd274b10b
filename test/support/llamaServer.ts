import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureLlamaServer } from '../../scripts/install';
import { unusedPort } from './loopback';
import { tinyModel, type TinyModelOptions } from './tinyModel';

const START_TIMEOUT_MS = 60_000;

/** The tiny model writes random bytes, and llama.cpp fails an answer that is not UTF-8. */
const IN_LETTERS = ['--grammar', 'root ::= [a-z ]{40}'];

export interface LlamaServerOptions extends TinyModelOptions {
  serves: 'embeddings' | 'chat';
  /** Requests without it are refused. */
  apiKey?: string;
}

export interface LlamaServer {
  /** Without a path. */
  url: string;
  stop(): Promise<void>;
}

/** A real llama.cpp server on loopback, ready to answer, with the tiny model. */
export async function startLlamaServer(options: LlamaServerOptions): Promise<LlamaServer> {
  const { serves, apiKey, window = 2048 } = options;
  const program = await ensureLlamaServer();
  const folder = mkdtempSync(join(tmpdir(), 'context-fit-llama-'));
  const model = join(folder, 'tiny.gguf');
  writeFileSync(model, tinyModel({ ...options, window }));
  const port = await unusedPort();
  const flags = [
    ['--model', model, '--host', '127.0.0.1', '--port', port, '--offline', '--no-webui'],
    ['--ctx-size', window, '--parallel', 1, '--threads', 1, '--cache-ram', 0],
    serves === 'chat'
      ? ['--chat-template', 'chatml', ...IN_LETTERS]
      : ['--embeddings', '-b', window, '-ub', window],
    apiKey ? ['--api-key', apiKey] : [],
  ];
  const env = { ...process.env, OMP_NUM_THREADS: '1' };
  const child = spawn(program, flags.flat().map(String), { env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.on('data', (data) => (log = (log + data).slice(-4_000)));
  const closed = once(child, 'close').catch((error) => (log += error));
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);

  const url = `http://127.0.0.1:${port}`;
  const stop = async () => {
    process.off('exit', kill);
    kill();
    await closed;
    rmSync(folder, { recursive: true, force: true });
  };
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`llama-server did not start:\n${log}`);
    }
    await sleep(50);
  }
  return { url, stop };
}
