import { expect, it } from 'vitest';
import { add, remove } from '../../../../src/engine/selection/selection';
import { suggestionItems } from '../../../../src/vscode/features/suggest/suggestionItems';
import { uriOf } from '../../fits';

function suggestion(path: string, text = 'pay()') {
  return { uri: uriOf(path), path, tokens: 1200, line: 7, snippet: text, why: `mentions ${text}` };
}

it('ticks the best five and what is selected, but not what the user took out', () => {
  const files = ['a', 'src/out', 'b', 'c', 'd', 'e', 'src/in'].map((path) => suggestion(path));
  const items = suggestionItems(files, remove(add({}, [uriOf('src')]), [uriOf('src/out')]), false);
  expect(items.filter(({ picked }) => picked).map(({ label }) => label)).toEqual(['a', 'b', 'c', 'd', 'in']);
  expect(items.at(-1)).toMatchObject({
    description: '≈1.2k tokens · selected · src',
    detail: 'mentions pay() · 7: pay()',
  });
});

it('lets no text become an icon', () => {
  const [{ label, description, detail }] = suggestionItems(
    [suggestion('$(x)/$(zap).sh', '$(date)')],
    {},
    true,
  );
  for (const text of [label, description, detail]) expect(text).toMatch(/^(?!.*\$\().*\$\u200b\(/);
});
