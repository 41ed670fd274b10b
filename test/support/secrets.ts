import { createHash, generateKeyPairSync } from 'node:crypto';

// Secrets are made up at run time, so that the repository holds none.

export const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
export const DIGITS = '0123456789';

/** Random-looking characters, the same for the same seed. */
export function fakeCharacters(length: number, seed = 0, alphabet = LETTERS + DIGITS): string {
  const bytes = createHash('shake256', { outputLength: length }).update(`${seed} ${length}`).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
}

export function fakeGithubToken(seed = 0): string {
  return `ghp_${fakeCharacters(36, seed)}`;
}

let privateKey: string | undefined;

/** A PKCS#8 RSA key in PEM form, without a final line break. The same within one test file. */
export function fakePrivateKey(): string {
  privateKey ??= generateKeyPairSync('rsa', { modulusLength: 1024 })
    .privateKey.export({ type: 'pkcs8', format: 'pem' })
    .toString()
    .trimEnd();
  return privateKey;
}
