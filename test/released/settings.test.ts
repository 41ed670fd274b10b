import { expect, test } from 'vitest';
import { parseSettings } from '../../src/vscode/services/settings/parseSettings';
import released from './0.1.0/surface.json';

/** `values` lack the `contextFit.` prefix. The editor gives the manifest's default for the rest. */
function parsed(values: object) {
  const valueOf = (key: string) => values[key] ?? released.settings[`contextFit.${key}`]?.default;
  const settings = parseSettings(valueOf);
  expect(settings.problems).toEqual([]);
  return settings;
}

const ENDPOINT = { 'embeddings.url': 'http://localhost:8080', 'embeddings.model': 'mini' };
const LIMITS = { window: 9_000, inputLimit: 8_000, outputLimit: 500 };
const { items: customModel } = released.settings['contextFit.customModels'];
const { items: connection } = released.settings['contextFit.connections'];
const valuesOf = (key: string): string[] => released.settings[`contextFit.${key}`].enum;

/** By setting, its cases: a value, what it gives, and any other settings that it needs. */
const CASES = {
  model: released.models.map((id) => [id, { model: { id } }]),
  'budget.profile': [
    ['question', { budget: { tokens: 89_600 } }],
    ['conversation', { budget: { tokens: 38_400 } }],
    ['custom', { budget: { tokens: 64_000 } }],
  ],
  'budget.percent': [[12.5, { budget: { tokens: 16_000 } }, { 'budget.profile': 'custom' }]],
  'budget.tokens': [[1_234, { fit: { budget: 1_234 } }]],
  customModels: customModel.properties.tokenizer.enum.map((tokenizer) => [
    [{ id: 'own', name: 'Own', ...LIMITS, tokenizer }],
    { model: { id: 'own', name: 'Own', ...LIMITS, family: tokenizer } },
    { model: 'own' },
  ]),
  format: valuesOf('format').map((format) => [format, { fit: { format } }]),
  lineNumbers: [[true, { fit: { lineNumbers: true } }]],
  strategy: valuesOf('strategy').map((strategy) => [strategy, { fit: { strategy } }]),
  'tax.smallItemTokens': [[0, { fit: { smallItemTokens: 0 } }]],
  'tax.floorTokens': [[0, { fit: { floorTokens: 0 } }]],
  prompts: [[{ French: 'Answer in French.' }, { prompts: { French: 'Answer in French.' } }]],
  exclude: [[['*.csv'], { skipRules: { exclude: ['*.csv'] } }]],
  detectGenerated: [[false, { skipRules: { detectGenerated: false } }]],
  'git.logCommits': [[1, { logCommits: 1 }]],
  'chat.target': valuesOf('chat.target').map((target) => [
    target,
    { chat: { target: target === 'ask' ? undefined : target } },
  ]),
  connections: connection.properties.api.enum.map((api) => [
    [{ name: 'local', api, url: 'localhost:8080/v1/', models: [{ id: 'coder', ...LIMITS }] }],
    // A connection's key is stored under this spelling of its address.
    { connections: [{ name: 'local', api, url: 'http://localhost:8080/v1' }], model: LIMITS },
    { model: 'local/coder' },
  ]),
  'chat.instructions': [['Never push.', { chat: { instructions: 'Never push.' } }]],
  'chat.contextPercent': [[70, { chat: { contextShare: 0.7 } }]],
  'chat.concise': [[false, { chat: { concise: false } }]],
  'chat.metadataFirst': [[true, { chat: { metadataFirst: true } }]],
  'chat.summaryModel': [['local/coder', { summaryModelId: 'local/coder' }]],
  'chat.attachmentShare': [[1, { attachmentShare: 1 }]],
  'tools.maxLines': [[10, { chat: { toolCaps: { maxLines: 10 } } }]],
  'tools.maxCharacters': [[500, { chat: { toolCaps: { maxCharacters: 500 } } }]],
  'embeddings.url': [['http://localhost:9000', { embeddings: { url: 'http://localhost:9000' } }, ENDPOINT]],
  'embeddings.model': [['maxi', { embeddings: { model: 'maxi' } }, ENDPOINT]],
  'embeddings.api': valuesOf('embeddings.api').map((api) => [api, { embeddings: { api } }, ENDPOINT]),
};

test.each(Object.keys(released.settings))('%s takes effect', (setting) => {
  const key = setting.replace('contextFit.', '');
  for (const [value, expected, others] of CASES[key]) {
    expect(parsed({ ...others, [key]: value })).toMatchObject(expected);
  }
});
