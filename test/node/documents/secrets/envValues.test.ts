import { expect, test } from 'vitest';
import { isEnvFile } from '../../../../src/node/documents/secrets/envValues';
import { fakeCharacters as any, fakeGithubToken } from '../../../support/secrets';
import { redacted } from './check';

const MARKER = '[REDACTED: .env value]';

test.each([
  ['DB_PASSWORD=§\nFRUIT=pear', 'orange'],
  ['PIN=§', '4821'],
  ['export API_KEY = § # the live one', any(20)],
  ['# OLD_TOKEN=§', any(20)],
  ['apiKey: §', any(20)],
  ['SECRET="§" # note', `a \\" # ${any(8)}`],
  ["PASS='§'\nPORT=1", `it's ${any(8)}`],
  ['PASS=§', `${any(4)}#${any(5)}`],
  ['PASS=§\nNAME="shop"', `"${any(8)}`],
  ['TOKEN=§', `\${OTHER:-${any(12)}}`],
  ['STRIPE=§', `sk_live_${any(24)}`],
  ['OTHER=§', `aB3!${any(3)}*${any(2)}`],
  ['HOOK_URL=§', `https://hooks.test/${any(32)}`],
  ['CONNECTION=§', 'Server=db;Password=orange'],
  ['SECRET=§\n# it was §', any(12)],
])('%s', async (around, value) => {
  expect(
    await redacted(
      around.replaceAll('§', () => value),
      '.env',
    ),
  ).toBe(around.replaceAll('§', MARKER));
});

test('a value of several lines keeps its line breaks', async () => {
  expect(await redacted(`CREDENTIALS="{\n"a": "${any(9)}",\n"b": "${any(8)}"\n}"\nPORT=1`, '.env')).toBe(
    `CREDENTIALS="${MARKER}\n\n\n"\nPORT=1`,
  );
  expect(await redacted(`SECRET=${any(9)}\\\n${any(8)}\nPORT=1`, '.env')).toBe(`SECRET=${MARKER}\n\nPORT=1`);
});

test('a known kind keeps its name, and an address all but its password', async () => {
  expect(await redacted(`TOKEN=${fakeGithubToken()}\nDB=postgres://app:${any(20)}@db/shop`, '.env')).toBe(
    'TOKEN=[REDACTED: GitHub token]\nDB=postgres://app:[REDACTED: URL password]@db/shop',
  );
});

test.each([
  ...['', '""', ' # fill in', '${OTHER}', '$OTHER', '$(pass show api)', 'false'].map(
    (value) => `API_KEY=${value}`,
  ),
  ...['your-api-key-here', 'changeme', '<token>', 'xxx', 'sk-...', 'password'].map(
    (value) => `SECRET=${value}`,
  ),
  'PORT=3000\nNODE_ENV=production\nREGION=us-east-1\nMODEL=gpt-4o-mini\nTITLE="My shop"',
  'MAX_TOKENS=4096\nTOKEN_TTL=3600\nAUTH_URL=https://auth.test/login\nKEY_FILE=./keys/app.pem',
  'DATABASE_URL=postgres://user:password@localhost:5432/shop',
  '# Token: ask the team',
])('kept: %s', async (text) => {
  expect(await redacted(text, '.env.example')).toBe(text);
});

test('outside a template, only ordinary values stay, whatever their name', async () => {
  const ordinary = 'MODE=production\nPORT=8080\nHOST=127.0.0.1\nSITE=https://shop.test/a\nDATA=./data\n';
  const other = 'DOOR=correct-horse-battery\n';
  expect(await redacted(ordinary + other, '.env')).toBe(`${ordinary}DOOR=[REDACTED: .env value]\n`);
  expect(await redacted(ordinary + other, '.env.example')).toBe(ordinary + other);
});

test('which files count', () => {
  const names = ['.env', 'app/.env.local', 'C:\\app\\.env', 'prod.env', '.envrc', '.env-test'];
  expect([...names, 'env.ts', '.env.d.ts', '.environment', '.env/site.py'].filter(isEnvFile)).toEqual(names);
});
