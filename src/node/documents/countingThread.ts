// Counts the batches of texts that a `ParallelCounter` sends, and answers in the same order.
import { type MessagePort, workerData } from 'node:worker_threads';
import type { Encoding } from '../../engine/model/tokenizer';
import { WordIndexer } from '../../engine/rank/wordIndex';
import { loadCounter } from '../platform/vocabulary';

export interface ThreadData {
  readonly port: MessagePort;
  readonly encoding: Encoding;
  readonly indexesWords: boolean;
}

const { port, encoding, indexesWords } = workerData as ThreadData;
const counter = loadCounter(__dirname, encoding);
const indexer = indexesWords ? new WordIndexer() : undefined;

// For each text its running totals and, if wanted, its word index. Each stands after its length.
port.on('message', (texts: readonly string[]) => {
  const lists = texts.flatMap((text) => [
    counter.countByLine(text),
    ...(indexer ? [indexer.build(text)] : []),
  ]);
  const answer = new Uint32Array(lists.reduce((size, { length }) => size + 1 + length, 0));
  let end = 0;
  for (const list of lists) {
    answer[end++] = list.length;
    answer.set(list, end);
    end += list.length;
  }
  port.postMessage(answer, [answer.buffer]);
});
