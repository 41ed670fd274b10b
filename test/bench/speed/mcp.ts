import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { basename, join } from 'node:path';
import { textsOf } from './corpus';
import { duration, median, type Row } from './figures';
import type { Bench } from './main';
import { DIST } from './processes';

const CALLS_PER_RUN = 4;
const DEFINED_NAME = /^\s*(?:export |pub )?(?:def|function|func|fn) (\w{8,})/m;

type Sample = { path: string; name: string };

const CALLS: [
  work: string,
  targetMs: number | undefined,
  tool: string,
  input: (sample: Sample) => Record<string, unknown>,
][] = [
  ['`read` of a file', 50, 'read', ({ path }) => ({ path })],
  ['`read` of a symbol alone', undefined, 'read', ({ name }) => ({ symbol: name })],
  ['`search` for a name', 500, 'search', ({ name }) => ({ query: name })],
  [
    '`search` by words',
    500,
    'search',
    ({ name }) => ({ query: `how to ${name.replace(/_|(?=[A-Z])/g, ' ')}` }),
  ],
  [
    '`search` by a regular expression',
    500,
    'search',
    ({ name }) => ({ query: `\\b${name}\\(\\w+`, regex: true }),
  ],
];

/** From a client's call to its result, on a server that has answered before. No file or query is timed twice. */
export async function* mcp({ repositories, runs, scratch }: Bench): AsyncIterable<Row> {
  for (const repository of repositories) {
    const [warmUp, ...samples] = samplesOf(repository, runs * CALLS_PER_RUN + 1);
    if (samples.length === 0) continue;
    const client = new Client({ name: 'bench', version: '1' });
    const args = [join(DIST, 'cli.js'), 'mcp', repository];
    await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: scratch }));
    try {
      for (const [work, targetMs, name, input] of CALLS) {
        await client.callTool({ name, arguments: input(warmUp) }, { timeout: 600_000 });
        const times: number[] = [];
        for (const sample of samples) {
          const started = performance.now();
          const { isError } = await client.callTool({ name, arguments: input(sample) });
          // A refusal, as of a generated file, is no answer.
          if (!isError) times.push(performance.now() - started);
        }
        if (times.length === 0) throw new Error(`Every ${work} in ${repository} was refused.`);
        yield {
          work: `MCP on ${basename(repository)}, warm: ${work}`,
          ours: duration(median(times)),
          peer: '',
          result: `slowest of ${times.length}: ${duration(Math.max(...times))}`,
          target: targetMs === undefined ? '' : duration(targetMs),
          met: targetMs === undefined ? undefined : median(times) <= targetMs,
        };
      }
    } finally {
      await client.close();
    }
  }
}

/** Files spread over the repository, each with a name that it defines. */
function samplesOf(repository: string, count: number): Sample[] {
  const all = textsOf([repository]).flatMap(({ path, text }) => {
    const name = DEFINED_NAME.exec(text)?.[1];
    return name === undefined || !/\.([jt]sx?|py|go|rs)$/.test(path) ? [] : { path, name };
  });
  const distinct = [...new Map(all.map((sample) => [sample.name, sample])).values()];
  const step = Math.max(1, Math.floor(distinct.length / count));
  return distinct.filter((_, index) => index % step === 0).slice(0, count);
}
