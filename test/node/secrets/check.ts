import { findSecrets } from '../../../src/node/secrets/findSecrets';
import { redact } from '../../../src/node/secrets/redact';

export async function redacted(text: string, fileName = 'notes.txt') {
  return redact(text, await findSecrets(text, fileName));
}
