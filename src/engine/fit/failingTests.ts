// A test run's output names the tests, but seldom the code that broke them: that is found through the tests.
import { testFailuresIn } from '../citations/testFailures';
import type { Span } from '../model/ranges';
import type { Passage } from '../rank/passage';
import { definitionsUsedIn, type Reference } from '../related/references';
import { definitionAround } from '../text/definitions';
import type { Item } from '../text/item';
import { symbolsOf } from '../text/symbols';
import { changedPassages } from './citedPassages';
import type { FitContext } from './fitContext';

const MAX_TEST_LINES = 200;
/** Shares of the room. */
const [TESTS_SHARE, CHANGES_SHARE, USED_SHARE] = [0.2, 0.3, 0.25];

/** The tests that the search text reports as failed, the uncommitted code, and what those tests use. */
export async function failingTestPassages(
  context: FitContext,
  cited: readonly Passage[],
  available: number,
): Promise<Passage[]> {
  const tests = failingTests(context, cited);
  if (tests.length === 0) return [];
  const within = (passages: readonly Passage[], share: number): Passage[] => {
    let left = available * share;
    return passages.filter(({ file, start, end }, at) => {
      const tokens = context.linesOf(file).tokens(start, end);
      if (tokens > left && at > 0) return false;
      left -= tokens;
      return true;
    });
  };
  const kept = within(tests, TESTS_SHARE);
  const used = definitionsUsedIn(kept, context.files);
  // A fixture or a helper often stands between a test and the code.
  const helpers = used.filter(({ file }) => file.role === 'test');
  const exercised = [...used, ...definitionsUsedIn(helpers, context.files)];

  const changed = changedPassages(
    context,
    (await context.uncommittedDiffs?.()) ?? [],
    'has an uncommitted change',
  );
  const isExercised = ({ file }: Passage): number =>
    Number(exercised.some((reference) => reference.file === file));
  changed.sort((a, b) => isExercised(b) - isExercised(a));
  const passageOf = ({ file, start, end, name }: Reference): Passage => ({
    file,
    start,
    end,
    why: `defines ${name}, which a failing test uses`,
  });
  return [...kept, ...within(changed, CHANGES_SHARE), ...within(exercised.map(passageOf), USED_SHARE)];
}

function failingTests(context: FitContext, cited: readonly Passage[]): Passage[] {
  const failures = testFailuresIn(context.searchText);
  if (!failures) return [];
  const mentioned = context.cache
    .rankerFor(context.searchText, context.counter)
    .mentionedFiles(context.files);
  const words = new Set(failures.match(/\w+/g));
  const isNamed = (name = ''): boolean =>
    /\s/.test(name) ? failures.includes(name) : /^test.|Test$/i.test(name) && words.has(name);
  const testsIn = (file: Item): Span[] => [
    ...cited.flatMap((passage) => {
      const line = (passage.start + passage.end) >> 1;
      const section =
        passage.file === file &&
        file.role === 'test' &&
        definitionAround({ start: line, end: line + 1 }, file.document.sections, MAX_TEST_LINES);
      return section || [];
    }),
    ...symbolsOf(file.document.sections)
      .map(({ section }) => section)
      .filter(
        ({ name, start, end, children }) =>
          isNamed(name) &&
          end - start <= MAX_TEST_LINES &&
          !symbolsOf(children).some(({ section }) => isNamed(section.name)),
      ),
  ];
  return mentioned.flatMap((file) =>
    [...new Set(testsIn(file))].map(({ start, end }) => ({ file, start, end, why: 'is a test that failed' })),
  );
}
