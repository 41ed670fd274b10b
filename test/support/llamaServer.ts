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

/** ChatML with tool calls. llama.cpp derives their grammar and their parser from it. */
const TOOLS_TEMPLATE = String.raw`{%- if tools %}{{ '<|im_start|>system\n' }}{% for tool in tools %}{{ tool | tojson }}{% endfor %}{{ '<|im_end|>\n' }}{% endif %}
{%- for message in messages %}{{ '<|im_start|>' + message.role + '\n' + (message.content or '') }}
{%- for call in message.tool_calls or [] %}{{ '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' + (call.function.arguments | tojson) + '}\n</tool_call>' }}{% endfor %}
{{- '<|im_end|>\n' }}{% endfor %}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}`;

/** One token, so that a bias towards it opens a call. The grammar allows any text before that. */
const CALL_START = '<tool_call>\n{';

/** A space before the template's text would not match that grammar. */
const WITH_TOOLS = [
  '--chat-template',
  TOOLS_TEMPLATE,
  '--override-kv',
  'tokenizer.ggml.add_space_prefix=bool:false',
];

export interface LlamaServerOptions extends TinyModelOptions {
  serves: 'embeddings' | 'chat' | 'tools';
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
  writeFileSync(model, tinyModel({ ...options, window, words: serves === 'tools' ? [CALL_START] : [] }));
  const port = await unusedPort();
  const flags = [
    ['--model', model, '--host', '127.0.0.1', '--port', port, '--offline', '--no-webui'],
    ['--ctx-size', window, '--parallel', 1, '--threads', 1, '--cache-ram', 0],
    {
      chat: ['--chat-template', 'chatml', ...IN_LETTERS],
      tools: WITH_TOOLS,
      embeddings: ['--embeddings', '-b', window, '-ub', window],
    }[serves],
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
