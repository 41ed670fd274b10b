import { expect, test } from 'vitest';
import { piecesOf } from '../../../src/engine/rank/pieces';
import { counterFor } from '../../support/counters';
import { item } from '../../support/packs';

test("the docstrings of a small class's methods count as comments, whatever their words", () => {
  const text = [
    'class Cart:',
    '    def total(self):',
    '        """Adds up the items',
    '        if there are any.',
    '        """',
    '        return sum(self.items)',
    '',
  ].join('\n');
  const { document } = item('cart.py', text);
  expect(piecesOf(document.sections, document.lines(counterFor('o200k_base')))).toMatchObject([
    { comments: 3 / 6, logic: 0, exits: 1 / 6 },
  ]);
});
