import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { createHash } from 'node:crypto';
import { afterEach, expect, test, vi } from 'vitest';
import { findSecrets } from '../../../../src/node/documents/secrets/findSecrets';
import { PRESET_RULES } from '../../../../src/node/documents/secrets/presetTokens';
import { DIGITS, fakeCharacters as any, fakeGithubToken, LETTERS } from '../../../support/secrets';
import { redacted } from './check';

const hex = (length) => any(length, 0, `${DIGITS}abcdef`);
const each = (prefixes, rest) => prefixes.split(' ').map((prefix) => prefix + rest);

const TOKENS = {
  '1Password token': [`ops_${btoa(JSON.stringify({ key: any(90) }))}`],
  'Anthropic API key': [`sk-ant-api03-${any(93)}AA`],
  'AWS access key ID': each('A3TX AKIA AGPA AIDA AROA AIPA ANPA ANVA ASIA', any(16, 0, 'ABCDEFG234567')),
  'Databricks token': [`dapi${hex(32)}`, `dapi${hex(32)}-2`],
  'Docker token': [`dckr_pat_${any(27)}`],
  'Figma token': [`figd_${any(40)}`],
  'GitHub token': [...each('ghp_ gho_ ghu_ ghs_ ghr_', any(36)), `github_pat_${any(82)}`],
  'GitLab token': [`glpat-${any(20)}`],
  'Grafana token': [`glc_${any(60)}==`, `glsa_${any(32)}_${hex(8)}`],
  'Groq API key': [`gsk_${any(52)}`],
  'Vault token': [...each('hvs. hvr.', any(95)), `hvb.${any(140)}`],
  'Hugging Face token': [`hf_${any(34, 0, LETTERS)}`],
  'Linear API key': [`lin_api_${any(40)}`],
  'Notion token': [`ntn_${any(11, 0, DIGITS)}${any(35)}`],
  'npm token': [`npm_${any(36)}`],
  'OpenAI API key': [
    ...each('sk-proj- sk-svcacct- sk-admin-', `${any(74)}T3BlbkFJ${any(74)}`),
    `sk-${any(20)}T3BlbkFJ${any(25)}`,
  ],
  'SendGrid API key': [
    `SG.${any(22)}.${any(43)}`,
    `SG.${any(10)}-${any(11)}.${any(20)}-${any(10)}-${any(11)}`,
  ],
  'Shopify token': each('shppa_ shpca_ shpat_ shpss_', hex(32)),
  'Slack token': [
    ...each('xoxb xoxp xapp xoxa xoxo xoxr', `-${any(12, 0, DIGITS)}-${any(24)}`),
    ...each('https://hooks.slack.com HTTPS://HOOKS.SLACK.COM', `/services/T${any(8)}/B${any(8)}/${any(48)}`),
  ],
  'Vercel token': each('vcp_ vci_ vca_ vcr_ vck_', any(24)),
};

afterEach(() => vi.restoreAllMocks());

test.each(Object.entries(TOKENS))('every form of a %s goes, whole and alone', async (kind, tokens) => {
  for (const token of tokens) {
    for (const around of ['§', 'a = "§";', '\uFEFF😀\n§\n', '"one\\n§\\n"', '密钥§。', '?t%3D§&a']) {
      expect(await redacted(around.replace('§', token))).toBe(around.replace('§', `[REDACTED: ${kind}]`));
    }
  }
});

test('every rule of the preset either runs or is known to be left out', () => {
  const leftOut = ['basicauth', 'database-connection-string', 'filter-comments', 'gcp'];
  const known = [...PRESET_RULES.map(({ name }) => name), ...leftOut];
  expect(rules.map(({ meta }) => meta.id.replace('@secretlint/secretlint-rule-', '')).sort()).toEqual(
    known.sort(),
  );
});

test('the preset has the patterns that the hints were written for', async () => {
  const patterns = [];
  const content = { matchAll: (pattern) => (patterns.push(String(pattern)), []) };
  for (const rule of rules) {
    for (const filePath of ['text', '.npmrc', 'package.json']) {
      await rule
        .create({ createTranslator: () => undefined }, { enableIDScanRule: true })
        .file({ content, filePath });
    }
  }
  const listed = [...new Set(patterns)].sort().join('\n');
  const advice = `Check the hints in presetTokens.ts and TOKENS above against these, then renew the hash:\n${listed}\n`;
  expect(createHash('sha256').update(listed).digest('hex').slice(0, 16), advice).toBe('9089c14fa536efc7');
});

test('a secretlint-disable comment lets nothing out', async () => {
  expect(await redacted(`// secretlint-disable\n${fakeGithubToken()} // secretlint-disable-line`)).toBe(
    '// secretlint-disable\n[REDACTED: GitHub token] // secretlint-disable-line',
  );
});

test('a rule that fails makes the scan fail', async () => {
  const github = rules.find(({ meta }) => meta.id.endsWith('-github'));
  vi.spyOn(github, 'create').mockReturnValue({ file: () => Promise.reject(new Error('broken')) });
  await expect(findSecrets(fakeGithubToken(), 'a.ts')).rejects.toThrow('broken');
});
