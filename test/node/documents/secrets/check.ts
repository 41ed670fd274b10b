import { findSecrets, redact } from '../../../../src/node/documents/secrets/findSecrets';

export async function redacted(text: string, fileName = 'notes.txt') {
  return redact(text, await findSecrets(text, fileName));
}
