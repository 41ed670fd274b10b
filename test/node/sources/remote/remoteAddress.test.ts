import { expect, test } from 'vitest';
import {
  parseRemoteAddress,
  repositoryName,
  withoutCredentials,
} from '../../../../src/node/sources/remote/remoteAddress';

test.each<[string, string, string?]>([
  ['ann/shop', 'https://github.com/ann/shop'],
  [' ann/shop.js#v1.2 ', 'https://github.com/ann/shop.js', 'v1.2'],
  ['example.com/ann/shop/?tab=readme', 'https://example.com/ann/shop'],
  [
    'https://example.com/ann/shop/tree/fix/menu/my%20docs',
    'https://example.com/ann/shop',
    'fix/menu/my docs',
  ],
  ['https://example.com/ann/shop/blob/main/a.ts#L10', 'https://example.com/ann/shop', 'main/a.ts'],
  ['https://example.com/a/b/shop/-/tree/main/src?ref_type=heads', 'https://example.com/a/b/shop', 'main/src'],
  ['https://example.com/ann/shop/src/branch/main/src', 'https://example.com/ann/shop', 'main/src'],
  ['https://example.com/a/b/src/shop.git', 'https://example.com/a/b/src/shop.git'],
  ['https://ann:p%40ss@example.com/shop.git#dev', 'https://example.com/shop.git', 'dev'],
  ['https://example.com:8443/ann/shop#pkg@1.0', 'https://example.com:8443/ann/shop', 'pkg@1.0'],
  ['ssh://git@example.com:2222/ann/shop.git', 'ssh://example.com:2222/ann/shop.git'],
  ['git@example.com:ann/shop.git#pkg@1.0', 'example.com:ann/shop.git', 'pkg@1.0'],
  ['file:///srv/shop/.git', 'file:///srv/shop/.git'],
])('%s', (given, shown, refAndPath) => {
  expect(parseRemoteAddress(given)).toMatchObject({ shown, refAndPath });
  expect(repositoryName(shown)).toMatch(/^shop(\.js)?$/);
});

test.each([
  ...[
    '',
    'shop',
    './a/b',
    '/srv/shop',
    'C:\\shop',
    '--upload-pack=x',
    '-x:a/b',
    'ssh://-x/a',
    'ssh://a@-x/a',
    'ext::x y',
  ],
  ...['https://ann:12#3@example.com/a', 'https://ann:12/3@example.com/a', 'https://ann:a@b?c@example.com/a'],
  ...['ftp://example.com/a', 'ann/shop\nx', 'https://ann:hunter#2@example.com/a', 'ann:hunter@example.com/a'],
])('%j is refused, and not repeated', (given) => {
  expect(() => parseRemoteAddress(given)).toThrow(/^That is no address of a repository\. [^:]*$/);
});

test('credentials are taken out of what git or ssh says', () => {
  const address = parseRemoteAddress('ssh://ann:p%40ss@example.com/a');
  const said = "ann:p@ss@example.com: denied for 'https://token@example.com'";
  expect(withoutCredentials(said, address)).toBe("example.com: denied for 'https://example.com'");
});
