import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../../src/engine/model/numbers';
import { duration, inTurns, median, ratio, type Row, times } from './figures';
import type { Bench } from './main';
import type { Counting } from './probes/count';
import { probe } from './processes';

const MEGABYTE = 1_000_000;

const noise = (length: number) => createHash('shake256', { outputLength: length }).update('seed').digest();

const HARD_TEXTS: Record<string, () => string> = {
  'one letter': () => 'a'.repeat(MEGABYTE),
  spaces: () => ' '.repeat(MEGABYTE),
  '`=`': () => '='.repeat(MEGABYTE),
  Chinese: () => {
    const bytes = noise(MEGABYTE);
    const character = (at: number) => String.fromCharCode(0x4e00 + (bytes.readUInt16LE(at * 2) % 3_000));
    return Array.from({ length: MEGABYTE / 3 }, (_, at) => character(at)).join('');
  },
  base64: () => noise(MEGABYTE * 0.75).toString('base64'),
};

export function* counting(bench: Bench): Generator<Row> {
  const texts = bench.texts().map(({ text }) => text);
  const megabytes = sum(texts.map((text) => Buffer.byteLength(text))) / MEGABYTE;
  const timesOf = compare(bench, texts);
  const row = (work: string, phase: Phase, least: number, show: (ms: number) => string): Row => {
    const [ours, peer] = timesOf(phase);
    const speedUp = ratio(peer, ours);
    return {
      work,
      ours: show(median(ours)),
      peer: `gpt-tokenizer: ${show(median(peer))}`,
      result: `${times(speedUp)} as fast`,
      target: `${least}×`,
      met: speedUp >= least,
    };
  };
  const speed = (ms: number) => `${((megabytes / ms) * 1_000).toFixed(0)} MB/s`;
  yield row(`Counting ${megabytes.toFixed(0)} MB, first pass`, 'firstMs', 3, speed);
  yield row('The same, warm', 'warmMs', 4.5, speed);
  yield row('Loading a vocabulary', 'loadMs', 5, duration);
}

export function* hardTexts(bench: Bench): Generator<Row> {
  for (const [name, text] of Object.entries(HARD_TEXTS)) {
    const [ours, peer] = compare(bench, [text()])('firstMs');
    yield {
      work: `1 MB of ${name}`,
      ours: duration(median(ours)),
      peer: `gpt-tokenizer: ${duration(median(peer))}`,
      result: `${times(ratio(peer, ours))} as fast`,
      target: '1×',
      met: ratio(peer, ours) >= 1,
    };
  }
}

type Phase = Exclude<keyof Counting, 'tokens'>;

function compare({ scratch, runs }: Bench, texts: readonly string[]) {
  const file = join(scratch, 'texts.json');
  writeFileSync(file, JSON.stringify(texts));
  const count = probe<Counting>('count');
  const both = inTurns(runs, [() => count('ours', file), () => count('peer', file)]);
  const [ours, peer] = both.map(([{ tokens }]) => tokens);
  if (ours !== peer) throw new Error(`We count ${ours} tokens, and gpt-tokenizer ${peer}.`);
  return (phase: Phase) => both.map((results) => results.map((result) => result[phase]));
}
