import { expect, onTestFinished, test, vi } from 'vitest';
import { Upkeep } from '../../../src/node/packer/upkeep';

test('work in the pauses is held while a request runs, and goes on after it', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const events: string[] = [];
  let request: Promise<unknown> | undefined;
  const upkeep = new Upkeep({
    onFileChanged: () => undefined,
    async onIdle(checkpoint) {
      if (request) return;
      request = upkeep.run(async () => {
        for (let turn = 0; turn < 5; turn++) await new Promise(setImmediate);
        events.push('request');
      });
      await checkpoint();
      events.push('idle work');
    },
  });
  await upkeep.run(async () => undefined);
  await vi.runOnlyPendingTimersAsync();
  await vi.waitFor(() => expect(events).toEqual(['request', 'idle work']));
});
