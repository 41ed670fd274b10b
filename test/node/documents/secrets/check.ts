import { findSecrets } from '../../../../src/node/documents/secrets/findSecrets';
import { redact } from '../../../../src/node/documents/secrets/redact';

export async function redacted(text: string, fileName = 'notes.txt') {
  return redact(text, await findSecrets(text, fileName));
}
