export interface PresetRule {
  /** The rule's id after `@secretlint/secretlint-rule-`. */
  readonly name: string;
  readonly kind: string;
  /** Matches in every text where the rule finds something. The rule runs only then. */
  readonly hint: RegExp;
}

/** The rules of secretlint's recommended preset that run. A test holds both lists against the preset. */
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

/** The rules that never run, and why. */
export const RULES_LEFT_OUT: Readonly<Record<string, string>> = {
  basicauth: 'It reports the whole address and misses passwords with punctuation; see credentials.ts.',
  'database-connection-string': 'It reports the whole address and knows three schemes; see credentials.ts.',
  'filter-comments': 'A comment in a repository must not let a secret out.',
  gcp: 'It reports the whole file and reads the disk; see privateKeys.ts.',
};
