import { expect, test } from 'vitest';
import { createHitFinder } from '../../../src/engine/rank/hits';
import { parseQuery } from '../../../src/engine/rank/query';
import { createTermCounter, WordIndexer } from '../../../src/engine/rank/wordIndex';

const TEXT = `class QuerySet:
    def parse_user(self, row):
        # Parses the user of a café, and parses it again.
        return self.beforeMount(row).filter()
    public static int cacheKey(int key) {}
filters = [PARSE_USER]  # 日本語 😀 — naïve \ud800 row
def cache_key(): return HTTPRow2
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
  const found = createTermCounter(query)(new WordIndexer().build(TEXT));
  expect(new Map(found.counts.flatMap((term, at) => (at % 2 ? [] : [[term, found.counts[at + 1]]])))).toEqual(
    counts,
  );
  expect(new Set(found.defined)).toEqual(defined);
});

test('an index depends on its text alone', () => {
  const indexer = new WordIndexer();
  indexer.build(TEXT.repeat(3));
  expect(indexer.build('def parse(row): café')).toEqual(new WordIndexer().build('def parse(row): café'));
});
