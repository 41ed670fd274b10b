import { expect, it } from 'vitest';
import { promptItems } from '../../../../src/vscode/features/prompts/promptItems';

it('offers each prompt once, ticks the chosen, and puts one that vanished first', () => {
  const files = ['review', 'house'].map((name) => ({ name, uri: `file:///${name}` }));
  const items = promptItems(['house', 'gone', 'bug'], { bug: 'Mine', '$(zap)': 'Odd' }, files);
  expect(items.map(({ label, description, picked }) => [label, description, picked])).toEqual([
    ['gone', 'no longer exists', false],
    ['Review', '', false],
    ['Explain', '', false],
    ['bug', 'your settings', true],
    ['Write Tests', '', false],
    ['Edit', '', false],
    ['Concise Answers', '', false],
    ['$\u200b(zap)', 'your settings', false],
    ['review', '.github/prompts', false],
    ['house', '.github/prompts', true],
  ]);
});
