import { expect, test } from 'vitest';
import { createHitFinder } from '../../../src/engine/rank/hits';
import { parseQuery } from '../../../src/engine/rank/query';
import { createTermCounter, WordIndexer } from '../../../src/engine/rank/wordIndex';

const TEXT = `class QuerySet:
    def parse_user(self, row):
        # Parses the user of a café, and parses it again.
        return self.beforeMount(row).filter()
    public static int cacheKey(int key) {}
filters = [PARSE_USER]
${'unrelated words fill the table\n'.repeat(3)}${Array.from({ length: 5_000 }, (_, n) => `name${n}`).join(' ')}
`;

test.each([
  'Why does parseUser fail in the cafe?',
  'The queryset is wrong when I call `filter` before beforeMount',
  'Fix the cache key of the row',
])('the index counts what a search of the text does: %s', (task) => {
  const query = parseQuery(task);
  const { counts, defined } = createHitFinder(query)(TEXT);
  expect(counts.size).toBeGreaterThan(2);
  expect(createTermCounter(query)(new WordIndexer().build(TEXT))).toEqual({ counts, defined });
});
