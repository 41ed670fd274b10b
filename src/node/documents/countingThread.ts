// Counts the texts that a `ParallelCounter` sends, and answers in the same order.
import { type MessagePort, workerData } from 'node:worker_threads';
import type { Encoding } from '../../engine/model/tokenizer';
import { WordIndexer } from '../../engine/rank/wordIndex';
import { loadCounter } from '../platform/vocabulary';

export interface ThreadData {
  readonly port: MessagePort;
  readonly encoding: Encoding;
  readonly indexesWords: boolean;
}

export interface ThreadAnswer {
  readonly totals: Uint32Array;
  readonly words?: Uint32Array;
}

const { port, encoding, indexesWords } = workerData as ThreadData;
const counter = loadCounter(__dirname, encoding);
const indexer = indexesWords ? new WordIndexer() : undefined;
port.on('message', (text: string) =>
  port.postMessage({ totals: counter.countByLine(text), words: indexer?.build(text) } satisfies ThreadAnswer),
);
