// Counts the texts that a `ParallelCounter` sends, and answers in the same order.
import { type MessagePort, workerData } from 'node:worker_threads';
import type { Encoding } from '../../engine/model/tokenizer';
import { loadCounter } from '../platform/vocabulary';

export interface ThreadData {
  readonly port: MessagePort;
  readonly encoding: Encoding;
}

const { port, encoding } = workerData as ThreadData;
const counter = loadCounter(__dirname, encoding);
port.on('message', (text: string) => port.postMessage(counter.countByLine(text)));
