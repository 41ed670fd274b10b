import { MessageChannel } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { Channel } from '../../../src/node/platform/channel';
import type { RunOptions } from '../../../src/node/platform/yieldToEventLoop';

type Work = { work(input: undefined, options: RunOptions): Promise<string> };

test('the last progress before a wait arrives, however soon it came', async () => {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  let finish!: (heard: string) => void;
  new Channel<Work, never>(port1, {
    work(_, { onProgress }) {
      onProgress?.({ activity: 'reading', done: 0, total: 1 });
      onProgress?.({ activity: 'waiting', done: 0, total: 1 });
      return new Promise((resolve) => (finish = resolve));
    },
  });
  const caller = new Channel<Record<string, never>, Work>(port2, {});
  expect(await caller.call('work', undefined, { onProgress: ({ activity }) => finish(activity) })).toBe(
    'waiting',
  );
});
