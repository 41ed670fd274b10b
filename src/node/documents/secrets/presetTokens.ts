import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Hinted } from './hints';
import { isPlaceholderToken } from './placeholders';
import { endOfMatch, type SecretMatch } from './secretMatch';

export interface PresetRule extends Hinted {
  /** The rule's id after `@secretlint/secretlint-rule-`. */
  readonly name: string;
  readonly kind: string;
}

/**
 * The rules of secretlint's recommended preset that run. Four are left out:
 * - `basicauth` and `database-connection-string` report the whole URL, and miss passwords with punctuation and all
 *   but three database schemes. `findCredentials` replaces them.
 * - `gcp` reports the whole file and reads the disk. `findPrivateKeys` replaces it.
 * - `filter-comments` would let a comment in a repository turn redaction off.
 */
export const PRESET_RULES: readonly PresetRule[] = [
  { name: '1password', kind: '1Password token', hints: ['ops_ey'] },
  { name: 'anthropic', kind: 'Anthropic API key', hints: ['sk-ant-'] },
  {
    name: 'aws',
    kind: 'AWS access key ID',
    hints: ['A3T', 'AKIA', 'AGPA', 'AIDA', 'AROA', 'AIPA', 'ANPA', 'ANVA', 'ASIA'],
  },
  { name: 'databricks', kind: 'Databricks token', hints: ['dapi'] },
  { name: 'docker', kind: 'Docker token', hints: ['dckr_pat_'] },
  { name: 'figma', kind: 'Figma token', hints: ['figd_'] },
  { name: 'github', kind: 'GitHub token', hints: ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'github_pat_'] },
  { name: 'gitlab', kind: 'GitLab token', hints: ['glpat-'] },
  { name: 'grafana', kind: 'Grafana token', hints: ['glc_', 'glsa_'] },
  { name: 'groq', kind: 'Groq API key', hints: ['gsk_'] },
  { name: 'hashicorp-vault', kind: 'Vault token', hints: ['hvs.', 'hvb.', 'hvr.'] },
  { name: 'huggingface', kind: 'Hugging Face token', hints: ['hf_'] },
  { name: 'linear', kind: 'Linear API key', hints: ['lin_api_'] },
  { name: 'notion', kind: 'Notion token', hints: ['ntn_'] },
  { name: 'npm', kind: 'npm token', hints: ['npm_'] },
  { name: 'openai', kind: 'OpenAI API key', hints: ['T3BlbkFJ'] },
  { name: 'privatekey', kind: 'private key', hints: ['PRIVATE KEY'] },
  { name: 'sendgrid', kind: 'SendGrid API key', hints: ['SG.'] },
  { name: 'shopify', kind: 'Shopify token', hints: ['shppa_', 'shpca_', 'shpat_', 'shpss_'] },
  { name: 'slack', kind: 'Slack token', hints: ['xox', 'xapp-', '.slack.', '.Slack.', '.SLACK.'] },
  { name: 'vercel', kind: 'Vercel token', hints: ['vcp_', 'vci_', 'vca_', 'vcr_', 'vck_'] },
];

/** An account ID is not a secret. The rule gives a wrong range for a secret key, so `findCredentials` finds those. */
const IGNORED_MESSAGES = new Set(['AWSAccountID', 'AWSSecretAccessKey']);

/**
 * The rules miss a token that follows a letter, so these are blanked first: the `n` of `\n`, the `D` of `%3D`, the
 * `m` of a colour code, and text such as Chinese.
 */
const MASKED_LETTERS =
  /\[[\d;:]{0,40}[mK](?<=(?:[^ -~]|\\(?:e|0?33|x1[bB]|u001[bB])|\^\[)\[[\d;:]*.)|\\[nrt]|\\u[\dA-Fa-f]{4}|%[\dA-Fa-f]{2}|[\u0080-\uffff]/g;

/** The tokens that these rules of secretlint find. It loads at first use. */
export async function findTokens(text: string, rules: readonly PresetRule[]): Promise<SecretMatch[]> {
  if (rules.length === 0) return [];
  const content = text.replace(MASKED_LETTERS, (letters) => ' '.repeat(letters.length));
  const spans = await Promise.all(rules.map((rule) => runRule(rule, content)));
  return spans.flat().filter(({ start, end }) => !isPlaceholderToken(text.slice(start, end)));
}

/**
 * Calls the rule without secretlint's core, whose profiler keeps marks for every file and which compares every
 * finding with every other.
 */
async function runRule({ name, kind }: PresetRule, content: string): Promise<SecretMatch[]> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  const rule = rules.find(({ meta }) => meta.id === `@secretlint/secretlint-rule-${name}`);
  if (!rule) throw new Error(`The secret scanner has no rule "${name}".`);

  const spans: SecretMatch[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (messageId) => ({ message: '', messageId: String(messageId), data: undefined }),
    ignore: () => undefined,
    report({ message, range: [start, end] }) {
      // Some rules stop at a fixed length, short of the token's end.
      if (!IGNORED_MESSAGES.has(message.messageId))
        spans.push({ start, end: endOfMatch(/\w{1,200}/y, content, end), kind });
    },
  };
  // Given the real file name, the rules report wrong ranges in .npmrc and package.json. `findCredentials` covers
  // both.
  const source = { content, filePath: 'text' } as SecretLintSourceCode;
  await rule.create(context, { enableIDScanRule: true }).file?.(source);
  return spans;
}
