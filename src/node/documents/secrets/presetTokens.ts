import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { isPlaceholderToken } from './placeholders';
import { endOfMatch, type SecretMatch } from './secretMatch';

interface PresetRule {
  /** The rule's id after `@secretlint/secretlint-rule-`. */
  readonly name: string;
  readonly kind: string;
  /** A cheap test that matches every text in which the rule finds something. The rule runs only then. */
  readonly hint: RegExp;
}

/**
 * The rules of secretlint's recommended preset that run. Four are left out:
 * - `basicauth` and `database-connection-string` report the whole URL, and miss passwords with punctuation and all
 *   but three database schemes. `findCredentials` replaces them.
 * - `gcp` reports the whole file and reads the disk. `findPrivateKeys` replaces it.
 * - `filter-comments` would let a comment in a repository turn redaction off.
 */
export const PRESET_RULES: readonly PresetRule[] = [
  { name: '1password', kind: '1Password token', hint: /ops_ey/ },
  { name: 'anthropic', kind: 'Anthropic API key', hint: /sk-ant-/ },
  { name: 'aws', kind: 'AWS access key ID', hint: /A(?:3T.|KIA|GPA|IDA|ROA|IPA|NPA|NVA|SIA)[A-Z0-9]{16}/ },
  { name: 'databricks', kind: 'Databricks token', hint: /dapi[A-Fa-f0-9]{32}/ },
  { name: 'docker', kind: 'Docker token', hint: /dckr_pat_/ },
  { name: 'figma', kind: 'Figma token', hint: /figd_/ },
  { name: 'github', kind: 'GitHub token', hint: /gh[pousr]_\w{36}|github_pat_/ },
  { name: 'gitlab', kind: 'GitLab token', hint: /glpat-/ },
  { name: 'grafana', kind: 'Grafana token', hint: /glc_|glsa_/ },
  { name: 'groq', kind: 'Groq API key', hint: /gsk_/ },
  { name: 'hashicorp-vault', kind: 'Vault token', hint: /hv[sbr]\./ },
  { name: 'huggingface', kind: 'Hugging Face token', hint: /hf_[A-Za-z]{34}/ },
  { name: 'linear', kind: 'Linear API key', hint: /lin_api_/ },
  { name: 'notion', kind: 'Notion token', hint: /ntn_/ },
  { name: 'npm', kind: 'npm token', hint: /npm_\w{36}/ },
  { name: 'openai', kind: 'OpenAI API key', hint: /T3BlbkFJ/ },
  { name: 'privatekey', kind: 'private key', hint: /PRIVATE KEY/ },
  { name: 'sendgrid', kind: 'SendGrid API key', hint: /SG\.\w/ },
  { name: 'shopify', kind: 'Shopify token', hint: /shp(?:pa|ca|at|ss)_/ },
  { name: 'slack', kind: 'Slack token', hint: /xox[bpaor]-|xapp-|\.[Ss][Ll][Aa][Cc][Kk]\./ },
  { name: 'vercel', kind: 'Vercel token', hint: /vc[piark]_/ },
];

const ANY_HINT = new RegExp(PRESET_RULES.map(({ hint }) => hint.source).join('|'));

/** An account ID is not a secret. The rule gives a wrong range for a secret key, so `findCredentials` finds those. */
const IGNORED_MESSAGES = new Set(['AWSAccountID', 'AWSSecretAccessKey']);

/**
 * The rules miss a token that follows a letter, so these are blanked first: the `n` of `\n`, the `D` of `%3D`, the
 * `m` of a colour code, and text such as Chinese.
 */
const MASKED_LETTERS =
  /\[[\d;:]{0,40}[mK](?<=(?:[^ -~]|\\(?:e|0?33|x1[bB]|u001[bB])|\^\[)\[[\d;:]*.)|\\[nrt]|\\u[\dA-Fa-f]{4}|%[\dA-Fa-f]{2}|[\u0080-\uffff]/g;

/** The tokens that secretlint's rules find. The rules load only once a text has a hint of a token. */
export async function findTokens(text: string): Promise<SecretMatch[]> {
  if (!ANY_HINT.test(text)) return [];
  const content = text.replace(MASKED_LETTERS, (letters) => ' '.repeat(letters.length));
  const rules = PRESET_RULES.filter(({ hint }) => hint.test(text));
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
