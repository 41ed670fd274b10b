import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { GENERATED_FILES, generatedText } from '../../scripts/generatedFiles';
import { ROOT } from '../../scripts/paths';

test.each(GENERATED_FILES.map((file) => [relative(ROOT, file.path), file] as const))(
  '%s is up to date',
  async (_name, file) => {
    expect(readFileSync(file.path, 'utf8'), 'Run `npm run generate`').toBe(await generatedText(file));
  },
);
