import { expect, test } from 'vitest';
import { fakeCharacters as any, fakeGithubToken } from '../../../support/secrets';
import { redacted } from './check';

const random = `a1B2${any(12)}`;
const tokens = [fakeGithubToken(), `AKIA${any(16, 0, 'ABCDEFG234567')}`, `glpat-${any(20)}`];

test.each([
  ...[`Z${any(3)}/${any(5)}`, `Z${any(5)}"x`, `Z${any(2)}`].flatMap((value) =>
    ['a.txt', '.env'].map((file) => [file, 'DB=postgres://app:§@db/x', value]),
  ),
  ['a.txt', 'https://u:§@例え.test/', random],
  ...['postgres://app:12/ab@db/x', 'postgres://app:admin@db', 'https://orange@db'].map((url) => [
    '.env',
    'DB=§',
    url,
  ]),
  ...['\x1b[1m', '\x1b[38;5;2m', '\\u001b[0m', '%3d', '\\u0022'].flatMap((before) =>
    tokens.map((token) => ['a.log', `${before}§`, token]),
  ),
  ...[
    `{${random}}`,
    `<${random}>`,
    `[${random}]`,
    'enter-the-maze',
    'sample-pear-tree',
    '$unflower',
    'Pear2xxxxx',
  ].map((value) => ['.env', 'DB_PASSWORD=§', value]),
  ...['.env~', 'prod.env.bak', 'env.local', '.flaskenv', '.dev.vars'].map((file) => [
    file,
    'SECRET=§',
    'orange',
  ]),
  ...['2FA_SECRET=§', 'declare -x TOKEN=§', 'DBPW=§', 'API_TOKENS=§'].map((line) => ['.env', line, 'orange']),
  ...['API_KEY=§', '+DB_PASSWORD=§', '-export TOKEN="§"', ' 2FA_SECRET=§ # old'].map((line) => [
    'a.txt',
    line,
    random,
  ]),
])('%s hides the value in %j', async (file, around, value) => {
  const result = await redacted(
    around.replace('§', () => value),
    file,
  );
  expect(result.replace(/\[REDACTED: [^\]]+\]/, '§')).toBe(around);
});

test.each([
  ['.env', 'MODEL=gpt-4o\nTZ=Europe/Berlin\nAPP_NAME="My Shop"\nMAX_TOKENS=4096'],
  ['.env', 'A_KEY=your-api-key-here\nB_KEY=${OTHER}\nC_KEY=<token>\nDB=postgres://app:${PASS}@db/x'],
  ['a.ts', 'http://localhost:5173/@vite/client http://localhost:${port}/a@2x.png ["http://a:b","me@c.test"]'],
  ['a.py', 'postgresql://U:PS@H/DB'],
  ['a.sh', `SORT_KEY=${random}\nTOKEN=$(cat file)\nPASSWORD=development\nTOKEN_URL=https://a.test/${random}`],
])('%s keeps %j', async (file, text) => {
  expect(await redacted(text, file)).toBe(text);
});
