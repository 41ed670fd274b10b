import { expect, it } from 'vitest';
import {
  freeName,
  withModel,
  withoutConnection,
} from '../../../../src/vscode/features/connections/editConnections';

const LOCAL = { name: 'local', api: 'openai', url: 'http://localhost:1' } as const;
const MISTAKEN = { name: 'Groq', api: 'grok' };
const WRITTEN = [MISTAKEN, { ...LOCAL, models: [{ id: 'a', window: 1 }, { id: 'b' }] }];

it('edits one connection and keeps an entry with a mistake', () => {
  expect(withModel(WRITTEN, LOCAL, { id: 'a' })).toEqual([
    MISTAKEN,
    { ...LOCAL, models: [{ id: 'b' }, { id: 'a' }] },
  ]);
  expect(withoutConnection(WRITTEN, 'local')).toEqual([MISTAKEN]);
});

it('finds a name that is not taken', () => {
  expect(['groq', 'vscode', 'new'].map((name) => freeName(WRITTEN, name))).toEqual([
    'groq-2',
    'vscode-2',
    'new',
  ]);
});
