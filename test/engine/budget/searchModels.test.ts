import { expect, test } from 'vitest';
import { searchModels } from '../../../src/engine/budget/searchModels';

const MODELS = ['GPT-5 mini', 'GPT-3.5', 'GPT-5', 'Claude Sonnet 4.5'].map((name) => ({ name, id: name }));

test.each([
  ['gpt 5', ['GPT-5', 'GPT-5 mini']],
  ['GPT5', ['GPT-5', 'GPT-5 mini']],
  ['claude 4.5', ['Claude Sonnet 4.5']],
  ['llama', []],
  [' - ', []],
])('"%s" finds %j', (search, names) => {
  expect(searchModels(MODELS, search).map(({ name }) => name)).toEqual(names);
});
