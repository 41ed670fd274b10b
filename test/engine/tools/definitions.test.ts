import { expect, test } from 'vitest';
import manifest from '../../../package.json';
import { AGENT_TOOLS, CHAT_TOOLS, editorName, listingOf, TOOLS } from '../../../src/engine/tools/definitions';
import { parseCall } from '../../../src/engine/tools/parseCall';
import { referenceCount } from '../../support/counters';

test('the manifest declares the tools as they are defined', () => {
  const declared = manifest.contributes.languageModelTools.map((tool) => [
    tool.name,
    tool.displayName,
    tool.modelDescription,
    tool.inputSchema,
  ]);
  expect(declared).toEqual(
    AGENT_TOOLS.map((name) => [
      editorName(name),
      TOOLS[name].title,
      TOOLS[name].description,
      listingOf(name).inputSchema,
    ]),
  );
});

test("the chat's tools take under 450 tokens", () => {
  expect(referenceCount(JSON.stringify(CHAT_TOOLS.map(listingOf)))).toBeLessThan(450);
});

test.each([
  ['pack', {}, 'There is no tool "pack". Use one of: search, outline, read, diff.'],
  ['search', {}, 'query is required. search takes a JSON object with: query, path, regex, offset.'],
  ['search', { query: ' ' }, 'query is required.'],
  ['search', '{"query":', 'search takes a JSON object'],
  ['search', ['a'], 'search takes a JSON object'],
  ['search', { query: 'a', regex: 'yes' }, 'regex must be true or false.'],
  ['search', { query: 5 }, 'query must be a string.'],
  ['read', { file: 'a' }, 'Unknown argument "file". read takes'],
  ['read', { path: 'a', constructor: 1 }, 'Unknown argument "constructor"'],
  ['read', { path: 'a', startLine: 0 }, 'startLine must be a whole number, 1 or more.'],
  ['read', { path: 'a', budget: 1.5 }, 'budget must be a whole number'],
  ['read', { path: 'a', endLine: true }, 'endLine must be a whole number, 1 or more.'],
  ['diff', { offset: -1 }, 'offset must be a whole number, 0 or more.'],
])('%s with %j is a mistake', (name, input, message) => {
  expect(() => parseCall(name, input, CHAT_TOOLS)).toThrow(message);
});

test('what a small model plainly means is taken', () => {
  expect(parseCall('read', { path: 'a', startLine: '3', endLine: null, symbol: '' }, CHAT_TOOLS)).toEqual({
    name: 'read',
    path: 'a',
    startLine: 3,
  });
  expect(parseCall('search', { query: 'a', regex: 'false' }, CHAT_TOOLS)).toMatchObject({ regex: false });
  expect(parseCall('pack', { paths: 'src' }, AGENT_TOOLS)).toEqual({ name: 'pack', paths: ['src'] });
  expect(parseCall('diff', undefined, CHAT_TOOLS)).toEqual({ name: 'diff' });
});
