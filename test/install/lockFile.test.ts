import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/paths';

test('the lock file names no registry, so it installs from whichever the user has', () => {
  const { packages } = JSON.parse(readFileSync(path.join(ROOT, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((name) => 'resolved' in packages[name])).toEqual([]);
});
