import { expect, test, vi } from 'vitest';
import { MessageTokenCache } from '../../../src/engine/chat/requestTokens';
import { counterFor } from '../../support/counters';

test('a message is counted once for each encoding', () => {
  const messages = [{ role: 'user', text: '为什么这个测试失败了？' }] as const;
  const cache = new MessageTokenCache();
  for (const encoding of ['o200k_base', 'cl100k_base'] as const) {
    const counter = counterFor(encoding);
    const expected = new MessageTokenCache().wrap(counter).countMessages(messages);
    const spied = { ...counter, count: vi.fn(counter.count) };
    expect(cache.wrap(spied).countMessages(messages)).toBe(expected);
    expect(cache.wrap(spied).countMessages(messages)).toBe(expected);
    expect(spied.count).toHaveBeenCalledTimes(1);
  }
});
