import { describe, expect, it } from 'vitest';
import { TOKENIZER_FAMILIES } from '../../../../src/engine/budget/model';
import { DEFAULT_SKIP_RULES } from '../../../../src/engine/model/skipRules';
import { parseSettings } from '../../../../src/vscode/services/settings/parseSettings';
import { declaredSettings as declared } from '../../../support/manifest';

const parse = (values) => parseSettings((key) => values[key]);

describe('settings', () => {
  it('have the defaults that the manifest declares, and no others are read', () => {
    const read = new Set();
    const declaredDefault = (key) => {
      read.add(`contextFit.${key}`);
      return declared[`contextFit.${key}`].default;
    };
    const fromManifest = parseSettings(declaredDefault);
    expect(fromManifest).toEqual(parse({}));
    expect(fromManifest).toMatchObject({ problems: [], fit: { budget: 89_600 } });
    expect(fromManifest.skipRules).toEqual(DEFAULT_SKIP_RULES);
    expect(read).toEqual(new Set(Object.keys(declared)));
    expect(declared['contextFit.customModels'].items.properties.tokenizer.enum).toEqual(TOKENIZER_FAMILIES);
  });

  it.each([
    [38_400, { 'budget.profile': 'conversation' }],
    [12_800, { 'budget.profile': 'custom', 'budget.percent': 10 }],
    [5_000, { 'budget.profile': 'conversation', 'budget.tokens': 5_000 }],
    [700, { model: 'mine', customModels: [{ id: 'mine', window: 1_000 }] }],
  ])('give a budget of %i for %j', (budget, values) => {
    expect(parse(values)).toMatchObject({ problems: [], fit: { budget } });
  });

  it('turn embeddings on only for a whole endpoint, which no workspace can set', () => {
    const url = 'https://example.test/v1';
    expect(parse({ 'embeddings.model': 'm' })).toMatchObject({ embeddings: undefined, problems: [] });
    expect(parse({ 'embeddings.url': url, 'embeddings.model': 'm' }).embeddings).toEqual({
      api: 'openai',
      url,
      model: 'm',
    });
    expect(parse({ 'embeddings.url': url })).toMatchObject({
      embeddings: undefined,
      problems: ['contextFit.embeddings.model is not set. Embeddings are off.'],
    });
    const { problems } = parse({
      'embeddings.url': 'https://me:hunter2@example.test',
      'embeddings.model': 'm',
    });
    expect(problems.join()).toMatch(/^(?!.*hunter2).*no user name or password/);
    for (const key of ['url', 'model', 'api'])
      expect(declared[`contextFit.embeddings.${key}`].scope).toBe('machine');
  });

  it('take every value that the manifest offers', () => {
    for (const [key, setting] of Object.entries(declared)) {
      for (const value of setting.enum ?? []) {
        expect(parse({ [key.replace('contextFit.', '')]: value }).problems).toEqual([]);
      }
    }
  });

  it.each([
    ['chat.contextPercent', 90, 70],
    ['tools.maxLines', 3, 10],
    ['tools.maxLines', 50.5, 50],
    ['tools.maxCharacters', -1, 500],
  ])('name a %s of %d and use %d', (key, value, nearest) => {
    const settings = parse({ [key]: value });
    expect(settings.problems).toEqual([expect.stringContaining(`not ${value}. Using ${nearest}.`)]);
    expect({ ...settings, problems: [] }).toEqual(parse({ [key]: nearest }));
  });

  it.each([
    ['model', 'gtp-4o', 'Did you mean "gpt-4o"? Using any-128k.'],
    ['model', 4, "must be a model's id, not 4."],
    ['budget.profile', 'long', 'must be one of question, conversation, custom, not "long". Using question.'],
    ['budget.percent', 101, 'at most 100, not 101.'],
    ['budget.tokens', '8k', 'must be a whole number above 0, not "8k". Ignoring it.'],
    ['budget.tokens', -1, 'above 0'],
    ['strategy', true, 'progressive, level'],
    ['format', 'json', 'xml, markdown'],
    ['tax.smallItemTokens', 1.5, 'a whole number'],
    ['tax.floorTokens', -1, '0 or more'],
    ['chat.attachmentShare', 0, 'above 0'],
    ['exclude', '*.csv', 'must be a list of patterns, not "*.csv". Using the default.'],
    ['exclude', [1], 'a list of patterns'],
    ['detectGenerated', 'no', 'must be true or false, not "no". Using true.'],
    ['prompts', { a: 1 }, 'texts by name'],
    ['prompts', ['a'], 'not ["a"]. Using the default.'],
    ['git.logCommits', 0, 'above 0, not 0. Using 20.'],
    ['lineNumbers', 1, 'true or false'],
    ['embeddings.api', 'cohere', 'openai, ollama'],
    ['embeddings.url', 'ftp://example.test', 'HTTP or HTTPS'],
    ['chat.target', 'side', 'must be one of ask, panel, participant, attachment, not "side". Using ask.'],
    ['chat.concise', 'no', 'must be true or false, not "no". Using true.'],
    ['chat.metadataFirst', 1, 'must be true or false, not 1. Using false.'],
    ['chat.instructions', ['Never push.'], 'must be a string, not ["Never push."]. Ignoring it.'],
    ['chat.contextPercent', 0, 'above 0 and at most 70, not 0. Using 30.'],
    ['tools.maxLines', '50', 'must be a whole number, 10 or more, not "50". Using 100.'],
    ['customModels', [{ id: 'x' }], '"window" is missing'],
  ])('name a bad %s (%j) and use the default', (key, value, message) => {
    const settings = parse({ [key]: value });
    expect(settings.problems).toEqual([expect.stringContaining(message)]);
    expect(settings.problems[0]).toContain(`contextFit.${key}`);
    expect({ ...settings, problems: [] }).toEqual(parse({}));
  });
});
