import { describe, expect, it } from 'vitest';
import { addressOf, parseConnections } from '../../../../src/vscode/services/settings/parseConnections';
import { parseSettings } from '../../../../src/vscode/services/settings/parseSettings';

const GOOD = { name: 'local', api: 'openai', url: 'http://localhost:8080/v1', models: [{ id: 'org/m' }] };

describe('parseConnections', () => {
  it.each([
    ['text', 'must be an object'],
    [{ name: 'a/b' }, 'without a slash'],
    [{ name: 'VSCode' }, "the editor's own models"],
    [{ name: 'LOCAL' }, 'an earlier entry'],
    [{ name: 'https://example.com?key=s3cret' }, 'without a slash'],
    [{ api: 'groq' }, 'one of openai, ollama'],
    [{ url: 'https://me:s3cret@example.com' }, '"url" must be'],
    [{ url: 'https://example.com?key=s3cret' }, '"url" must be'],
    [{ apiKey: 's3cret' }, 'a key does not belong in settings'],
    [{ models: 'm' }, '"models" must be a list'],
    [{ models: [{ id: 'm', windows: 1 }] }, 'model 1, "windows" is not one of'],
    [{ models: [{ id: 'm', window: '8k' }] }, '"window" must be a whole number'],
    [{ models: [{ id: 'm', window: 10, inputLimit: 11 }] }, 'must not exceed'],
    [{ models: [{ id: 'm' }, { id: 'm' }] }, 'an earlier model'],
  ])('leaves out %j and says why', (change, reason) => {
    const bad = typeof change === 'string' ? change : { ...GOOD, name: 'other', ...change };
    const { connections, problems } = parseConnections([GOOD, bad]);
    expect(connections).toEqual([GOOD]);
    expect(problems).toEqual([expect.stringContaining(reason)]);
    expect(problems[0]).toContain('entry 2');
    expect(problems[0]).not.toContain('s3cret');
  });

  it.each([
    ['localhost:11434/', 'http://localhost:11434'],
    [' Example.com/v1// ', 'https://example.com/v1'],
    ['file:///etc', undefined],
    ['', undefined],
  ])('spells the address %j as %j', (typed, address) => {
    expect(addressOf(typed)).toBe(address);
  });

  it("gives a budget from the server's answer, but not another address's", () => {
    const budgetAt = (url) => {
      const values = { connections: [{ ...GOOD, url }], model: 'local/org/m' };
      const reports = { [`${GOOD.url} org/m`]: { id: 'org/m', window: 1_000 } };
      return parseSettings((key) => values[key], { reports, editorModels: [] }).budget.tokens;
    };
    expect(budgetAt(GOOD.url)).toBe(700);
    expect(budgetAt('http://localhost:1')).toBe(5_734);
  });
});
