// Fits a folder through the editor's worker, then again after each of some edits, as typing in a file does.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_SETTINGS } from '../../../../src/engine/model/options';
import { add } from '../../../../src/engine/selection/selection';
import { WorkerPacker } from '../../../../src/node/packer/worker/workerPacker';
import { DISK, uriOfPath } from '../../../../src/node/platform/disk';
import { median } from '../figures';

export interface Refitting {
  firstMs: number;
  refitMs: number;
}

const EDITS = 15;

const [dist, folder, file, task] = process.argv.slice(2);
const packer = new WorkerPacker({ workerPath: join(dist, 'worker.js'), fileSystem: DISK });
const [root, edited] = [uriOfPath(folder), uriOfPath(file)];

async function fitWith(text: string) {
  const started = performance.now();
  const { report, problem } = await packer.overview({
    selection: add({}, [root]),
    workspace: { roots: [{ uri: root, name: 'project' }], trusted: true, unsaved: { [edited]: text } },
    settings: {
      ...DEFAULT_SETTINGS,
      budget: 128_000,
      tokenizer: { encoding: 'o200k_base', factor: 1, exact: true },
      task,
    },
  });
  const ms = performance.now() - started;
  if (problem) throw new Error(problem.message);
  return { ms, tokens: report.files.find(({ uri }) => uri === edited)!.tokens };
}

async function run() {
  let text = readFileSync(file, 'utf8');
  const fits = [await fitWith(text)];
  while (fits.length <= EDITS) {
    fits.push(await fitWith((text += `total = weigh(item${fits.length})\n`)));
    if (fits.at(-1)!.tokens <= fits.at(-2)!.tokens) throw new Error('The refit missed the edit.');
  }
  const [firstMs, ...refits] = fits.map(({ ms }) => ms);
  console.log(JSON.stringify({ firstMs, refitMs: median(refits) } satisfies Refitting));
  packer.dispose();
}

void run();
