import { expect, it } from 'vitest';
import { toBackendError } from '../../../../src/vscode/services/models/editorError';

it.each([
  ['Message exceeds token limit.', 'too-long'],
  ['Request too large for the model: rate limit of 6000 tokens per minute', 'too-long'],
  ['Sorry, you have been rate-limited.', 'busy'],
  ['llama2 does not support tools', 'no-tools'],
  ['The server took too long to answer.', 'other'],
])('takes %j for %s', (message, kind) => {
  expect(toBackendError(new Error(message), 'M')).toMatchObject({
    failure: { kind },
    message: `M failed: ${message}`,
  });
});

it('says how to give consent', () => {
  const refusal = Object.assign(new Error('no'), { code: 'NoPermissions' });
  expect(toBackendError(refusal, 'M').message).toContain('Manage Language Model Access');
});
