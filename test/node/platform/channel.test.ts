import { MessageChannel } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { Channel } from '../../../src/node/platform/channel';

type Work = { work: { takes: undefined; gives: string } };

test('the last progress before a wait arrives, however soon it came', async () => {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  let finish!: (heard: string) => void;
  new Channel<Work, object, string>(port1, {
    work(_, { onProgress }) {
      onProgress('reading');
      onProgress('waiting');
      return new Promise((resolve) => (finish = resolve));
    },
  });
  const caller = new Channel<object, Work, string>(port2, {});
  expect(await caller.call('work', undefined, { onProgress: (heard) => finish(heard) })).toBe('waiting');
});
