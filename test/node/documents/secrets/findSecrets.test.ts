import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { findSecrets } from '../../../../src/node/documents/secrets/findSecrets';
import { fakeCharacters as any, fakeGithubToken, fakePrivateKey } from '../../../support/secrets';
import { redacted } from './check';

test('findings are in order, with their lines, and one id for one value', async () => {
  const text = `${fakeGithubToken(1)}\n\n${fakeGithubToken(2)}\nglued${fakeGithubToken(1)}on`;
  const secrets = await findSecrets(text, 'a.ts');
  expect(secrets.map(({ line }) => line)).toEqual([1, 3, 4]);
  expect(secrets.map(({ id }) => id === secrets[0].id)).toEqual([true, false, true]);
  expect(await redacted(text)).toBe('§\n\n§\nglued§on'.replaceAll('§', '[REDACTED: GitHub token]'));
});

test.each([
  ['aws_secret_access_key = §', `${any(39)}/`, 'AWS secret key'],
  ['{"SecretAccessKey": "§"}', `+${any(39)}`, 'AWS secret key'],
  ["SECRET_KEY = '§'", any(64), 'secret key'],
  ['//registry.test/:_authToken=§\nfund=false', any(30), 'npm token'],
  ['_auth="§"', `${any(30)}==`, 'npm token'],
  ['"git+https://§:x-oauth-basic@github.com/a/b"', any(40), 'GitHub token'],
  ['connect("postgres://app:§@db:5432/shop?ssl=1"); // §', any(12), 'URL password'],
  ['mysql+pymysql://app:§@localhost/shop', `${any(6)}@#!${any(3)}`, 'URL password'],
  ['mongodb+srv://app:§@cluster.test', any(12), 'URL password'],
  ['redis://:§@cache', any(12), 'URL password'],
  ['https://me@mail.test:§@host.test/', any(12), 'URL password'],
])('%s', async (around, value, kind) => {
  expect(await redacted(around.replaceAll('§', value))).toBe(around.replaceAll('§', `[REDACTED: ${kind}]`));
});

test('an AWS secret key without a name is known by its ID', async () => {
  expect(await redacted(`AKIA${any(16, 0, 'ABCDEFG234567')},${any(40)}`)).toBe(
    '[REDACTED: AWS access key ID],[REDACTED: AWS secret key]',
  );
});

const armour = (label, body) => `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----`;

test.each([
  'const password = form.password; const apiKey = process.env.API_KEY;',
  'postgres://user:password@host postgresql://scott:tiger@localhost https://me:${TOKEN}@host.test',
  'https://me:<password>@host.test http://localhost:3000?to=me@mail.test http://host:80/@scope',
  '//registry.test/:_authToken=${NPM_TOKEN}',
  '_password = options.password',
  `ghp_${'x'.repeat(36)} ${['xoxb', 'your', 'bot', 'token'].join('-')} AKIAIOSFODNN7EXAMPLE`,
  'npm_config_fetch_retry_maxtimeout_second',
  'account_id = 123456789012',
  armour('PRIVATE KEY', '...'),
  armour('PRIVATE KEY', '";\nconst footer = "'),
  armour('CERTIFICATE', any(640)),
])('no secret: %s', async (text) => {
  expect(await findSecrets(text, 'a.ts')).toEqual([]);
});

describe('private keys', () => {
  const key = fakePrivateKey();
  const lines = (width) => any(700).replace(new RegExp(`.{${width}}(?!$)`, 'g'), '$&\n');
  const pem = (type, options) =>
    generateKeyPairSync(type, { namedCurve: 'P-256' })
      .privateKey.export({ format: 'pem', ...options })
      .trimEnd();
  const encrypted = { cipher: 'aes-128-cbc', passphrase: any(8) };

  test.each(
    Object.entries({
      'PKCS#8': key,
      Ed25519: pem('ed25519', { type: 'pkcs8' }),
      'encrypted PKCS#8': pem('ec', { type: 'pkcs8', ...encrypted }),
      'encrypted, with headers': pem('ec', { type: 'sec1', ...encrypted }),
      OpenSSH: armour('OPENSSH PRIVATE KEY', lines(70)),
      PGP: armour('PGP PRIVATE KEY BLOCK', `Version: 2\nComment: a test\n\n${lines(64)}\n=${any(4)}`),
      'no END line': key.slice(0, key.lastIndexOf('\n')),
      'no END line and a short last line': key.slice(0, 28 + 65 * 3 + 10),
      'narrow lines': armour('RSA PRIVATE KEY', `MI${lines(20)}`),
      indented: key.replaceAll('\n', '\n    '),
      'on one line': key.replaceAll('\n', ' '),
      'joined in code': key.replaceAll('\n', '\\n" +\n  "'),
      'escaped slashes': key.replaceAll('\n', '\\r\\n').replaceAll('/', '\\/'),
    }),
  )('%s', async (_, text) => {
    const lineBreaks = text.replace(/[^\n]/g, '');
    expect(await redacted(`before\n${text}\n\nafter it`)).toBe(
      `before\n[REDACTED: private key]${lineBreaks}\n\nafter it`,
    );
  });

  test("a Google service account's file keeps all but its key", async () => {
    const account = (value) =>
      JSON.stringify({ private_key_id: '1', private_key: `${value}\n`, id: 2 }, null, 2);
    expect(await redacted(account(key), 'account.json')).toBe(account('[REDACTED: private key]'));
  });
});

test.each(['a', 'aB3/', '://a:', 'secret_key ', ' '])(
  'a token after 5 MB of "%s" on one line',
  async (unit) => {
    const text = `A=${unit.repeat(5e6 / unit.length)} ${fakeGithubToken()}`;
    for (const name of ['a.txt', '.env'])
      expect((await findSecrets(text, name)).at(-1).end).toBe(text.length);
  },
);

test('a file of 20,000 tokens', async () => {
  const text = Array.from({ length: 20_000 }, (_, seed) => fakeGithubToken(seed)).join('\n');
  expect(await findSecrets(text, 'tokens.csv')).toHaveLength(20_000);
});
