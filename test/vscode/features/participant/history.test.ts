import { describe, expect, it } from 'vitest';
import { NEW_CONVERSATION, withUserMessage } from '../../../../src/engine/chat/conversation';
import {
  withClarification,
  restoreHistory,
  recordOf,
} from '../../../../src/vscode/features/participant/history';

const first = withUserMessage(NEW_CONVERSATION, 'Fix the login.');
const second = { ...withUserMessage(first, 'Go on.'), summary: { text: 'So far', covers: 1 } };
const TURNS = [
  { prompt: 'Fix the login.', metadata: recordOf(NEW_CONVERSATION, first, []) },
  { prompt: 'Go on.', metadata: recordOf(first, second, ['file:///a']) },
];

describe('recall', () => {
  it('rebuilds the conversation from stored JSON', () => {
    expect(restoreHistory(JSON.parse(JSON.stringify(TURNS)))).toEqual({
      conversation: second,
      uris: ['file:///a'],
    });
  });

  it('drops a summary whose turns were removed, and keeps the objective', () => {
    expect(restoreHistory(TURNS.slice(1)).conversation).toMatchObject({
      objective: 'Fix the login.',
      summary: undefined,
    });
  });

  it.each([undefined, { version: 2 }, { version: 1, uris: [], taken: { messages: 3 } }])(
    'keeps the constraint of a turn whose record is %j',
    (metadata) => {
      const { conversation } = restoreHistory([...TURNS, { prompt: 'Never touch production.', metadata }]);
      expect(conversation.constraints).toEqual(['Never touch production.']);
    },
  );
});

it.each([
  ['Explain a/x.ts', 'Explain a/x.ts'],
  ['Explain x.ts', 'Explain x.ts'],
  ['the first', 'Explain x.ts\nthe first'],
])('takes the reply %j to our question as %j', (reply, message) => {
  const pending = {
    message: 'Explain x.ts',
    quotes: [],
    choices: [{ label: 'a', message: 'Explain a/x.ts' }],
  };
  expect(withClarification(pending, reply)).toBe(message);
});
