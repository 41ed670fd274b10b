import type { Hinted } from './hints';
import { isPlaceholder, isPlaceholderToken, isDefaultPassword } from './placeholders';
import type { SecretMatch } from './secretMatch';
import { isGenerated, isSecretLiteral } from './secretNames';

export interface CredentialRule extends Hinted {
  readonly kind: string;
  /** Its group `value` is the secret. Every repeat is bounded, so that a giant line takes linear time. */
  readonly pattern: RegExp;
  readonly isSecret: (value: string, user?: string) => boolean;
}

/**
 * Text between a URL's `:` and a later `@` that is not a password: a port or its placeholder and then a path, the
 * end of a string in code, or a host after the real password.
 */
const NOT_A_PASSWORD =
  /^(?:\d{1,5}|port|PORT|[$#]?\{[^}]*\}+|\$\w+|%[sdv]|<\w+>)[/?#,;'"]|"[,:;)\]}>+]|@[\w.:-]*[/"]/;

/** Rules for the secrets that secretlint misses in part, or reports with a wrong range. */
export const CREDENTIAL_RULES: readonly CredentialRule[] = [
  {
    kind: 'GitHub token',
    hints: [':x-oauth'],
    pattern: /:\/\/(?<value>[^\s:/@]{1,256}):x-oauth-basic@/dg,
    isSecret: (value) => !isPlaceholder(value),
  },
  {
    kind: 'URL password',
    hints: ['://'],
    pattern:
      /:\/\/(?<user>[^\s:/?#"`[]{0,256}):(?!\d{1,5}[?#,;'])(?<value>[^\s/"`]{1,2000})@(?!sha\d{3}:)(?=[\w[/$%{<(\u00c0-\uffff])/dg,
    isSecret: isUrlPassword,
  },
  {
    // A password with a slash or a quote. More often those end a URL: `host:80/a@2x.png`, `"//a:b","me@c"`.
    kind: 'URL password',
    hints: ['://'],
    pattern:
      /:\/\/(?<user>[^\s:/?#"`[]{0,256}):(?<value>(?:(?!:\/\/)[^\s`]){1,256}?)@(?!sha\d{3}:)(?=[\w[$%{<(\u00c0-\uffff][^\s@/"]{0,256}(?:[\s/"]|$))/dg,
    isSecret: (value, user = '') =>
      /[/"]/.test(value) &&
      !NOT_A_PASSWORD.test(value) &&
      !/^[A-Z]$/.test(user) &&
      isUrlPassword(value, user),
  },
  {
    kind: 'AWS secret key',
    hints: ['ecret', 'ECRET'],
    pattern: keyAssignedTo('secret[_.-]?access[_.-]?key'),
    isSecret: isRandomKey,
  },
  {
    kind: 'secret key',
    hints: ['ecret', 'ECRET'],
    pattern: keyAssignedTo('secret[_.-]?key'),
    isSecret: isRandomKey,
  },
  {
    // An unnamed key, as in the AWS console's CSV file or a call's arguments, is recognised by its key ID.
    kind: 'AWS secret key',
    hints: ['AKIA', 'ASIA'],
    pattern:
      /(?:AKIA|ASIA)[A-Z0-9]{16}\b[^]{0,80}?[^A-Za-z0-9/+](?<value>[A-Za-z0-9/+]{40})(?![A-Za-z0-9/+])/dg,
    isSecret: (value) => isRandomKey(value) && /[A-Z]/.test(value),
  },
  {
    kind: 'npm token',
    hints: ['_auth', '_pass'],
    pattern:
      /_(?<=(?:^|\/:|[#;] ?)_)(?:authToken|auth|password) ?= ?["']?(?<value>[\w+/=.~-]{8,8000})["']?(?=\s|$)/dgm,
    isSecret: (value) => !isPlaceholder(value) && !/^[a-z_.]+(?:[A-Z][a-z]+)*$/.test(value),
  },
  {
    kind: 'SendGrid API key',
    hints: ['SG.'],
    pattern: /(?<value>SG\.[\w-]{22}\.[\w-]{43})/dg,
    isSecret: (value) => !isPlaceholderToken(value),
  },
  {
    kind: 'authorization token',
    hints: ['earer ', 'uthoriz', 'AUTHORIZ'],
    pattern:
      /(?:Bearer|Authorization\\?["'\]]{0,2} ?(?:=>|[:=, ]) ?\[?\\?["'`]?[a-z-]{3,12}) {1,4}(?<value>[\w+/.~:|-]{8,8000}={0,2})/dgi,
    isSecret: (value) => isSecretLiteral(value, 'token'),
  },
  {
    kind: 'session cookie',
    hints: ['ookie:'],
    pattern:
      /Cookie: (?:[^\s=;]{1,80}=[^\s;]{0,400}; ){0,20}?[\w.-]{0,40}(?:sess|sid)[\w.-]{0,40}=(?<value>[^\s;"'`]{16,4000})/dgi,
    isSecret: (value) => isSecretLiteral(value, 'token'),
  },
  {
    kind: 'webhook or bot token',
    hints: ['/api/webhook', ':AA'],
    pattern: /(?:discord(?:app)?\.com\/api\/webhooks\/\d{1,20}\/|\d{8}:(?=AA))(?<value>[\w-]{33,100})/dg,
    isSecret: isGenerated,
  },
  // Commands, calls and tags in which no name leads to the password.
  ...[
    { hints: ['curl'], lead: String.raw`curl (?:.|\\\n){0,300}?(?:-u ?|--user[ =])["']?[^\s:"']{0,80}:` },
    {
      hints: ['mysql', 'mariadb', 'sshpass', 'docker login'],
      lead: String.raw`(?:(?:mysql|mariadb)\w{0,5} (?:.{0,200}? )?-p|(?:sshpass|docker login(?: .{0,200}?)?) -p ?)["']?`,
    },
    { hints: ['IDENTIFIED ', 'identified by'], lead: String.raw`IDENTIFIED (?:WITH \w{1,40} )?BY ["']` },
    { hints: ['redis-cli'], lead: String.raw`redis-cli (?:.{0,200}? )?-a ["']?` },
    { hints: ['-stdin'], lead: String.raw`echo (?:-n )?["']?(?=\S{1,300} ?\|.{0,200}--password-stdin)` },
    { hints: ['psk='], lead: String.raw`(?:psk=["']|(?<=\n)psk=|psk=(?=[\da-f]{64}))` },
    {
      hints: ['assword = ', 'ASSWORD = '],
      lead: String.raw`password = (?:"""|\x27{3})\n(?=\S{4,256}\n?["']{3})`,
    },
    {
      // The value stands before its name, as where JSON or YAML is written with sorted or reversed keys.
      hints: ['ASSWORD', 'assword', 'SECRET', 'TOKEN', 'API_KEY'],
      lead: String.raw`(?:\{\s{0,80}|- )"?value"?: ?["']?(?=[^\s"']{4,256}["']?,?\s{0,80}"?(?:name|key)"?: ?["']?\w{0,40}(?:password|secret|token|api_key)["'\n])`,
    },
    { hints: ['chpasswd'], lead: String.raw`echo ["']?(?=\S{1,300} ?\| ?chpasswd)[\w-]{1,40}:` },
    { hints: ['getConnection('], lead: String.raw`getConnection\([^,\n]{1,300}, ?[^,\n]{1,80}, ?"` },
    {
      hints: ['assword"'],
      lead: String.raw`value="(?=[^"]{1,256}" (?:name|key)="[\w.-]{0,40}password")`,
    },
    { hints: ['-SecureStr'], lead: String.raw`ConvertTo-SecureString (?:-String )?["']` },
    {
      hints: ['uth=', 'uth =', 'Auth(', 'Credential(', 'Credentials(', 'login('],
      lead: String.raw`(?:auth ?= ?|BasicAuth|(?:Network|Password)Credentials?|\.login)\(["'][^"'\n]{1,80}["'], ?["']`,
    },
  ].map(({ hints, lead }) => ({
    kind: 'password',
    hints,
    pattern: new RegExp(String.raw`${lead}(?<value>[^\s"'\x60]{4,256})`, 'dgi'),
    isSecret: (value: string) => isSecretLiteral(value, 'password'),
  })),
  {
    kind: 'URL password',
    hints: ['://'],
    pattern: /:\/\/(?<value>[\w-]{16,256})@/dg,
    isSecret: (value) => isSecretLiteral(value, 'token'),
  },
  {
    // Go's MySQL driver and Oracle's JDBC driver have no `://`.
    kind: 'URL password',
    hints: ['@tcp(', ':thin:'],
    pattern: /(?:\w:(?=[^\s:"'`]{1,256}@tcp\()|:thin:\w{1,80}\/)(?<value>[^\s"'`]{1,256})@/dg,
    isSecret: isUrlPassword,
  },
];

export function findCredentials(text: string, rules = CREDENTIAL_RULES): SecretMatch[] {
  const spans: SecretMatch[] = [];
  for (const { kind, pattern, isSecret } of rules) {
    for (const match of text.matchAll(pattern)) {
      const [start, end] = match.indices?.groups?.value ?? [];
      if (start === undefined || end === undefined) throw new Error(`The rule for "${kind}" gave no value.`);
      if (isSecret(text.slice(start, end), match.groups?.user)) spans.push({ start, end, kind });
    }
  }
  return spans;
}

function isUrlPassword(value: string, user = ''): boolean {
  // An example URL, such as `u:pw@host`.
  if (/^[a-z]:[a-z]{1,2}$/i.test(`${user}:${value}`)) return false;
  return value !== user && !isPlaceholder(value) && !isDefaultPassword(value);
}

function keyAssignedTo(name: string): RegExp {
  const assigned = String.raw`\\?["']?\]?\s{0,80}(?::=|=>|[:=,>\s])\s{0,80}\\?["']?`;
  return new RegExp(`${name}${assigned}(?<value>[a-z0-9/+=]{40}[a-z0-9/+]{0,200}={0,2})`, 'dgi');
}

/** Not a long identifier, and not the example in AWS's manual. */
function isRandomKey(value: string): boolean {
  return !/^[a-z]{2,}(?:[A-Z][a-z]{2,})+$/.test(value) && !isPlaceholderToken(value);
}
