import { isPlaceholder, isPlaceholderToken, isStockPassword } from './placeholders';
import type { Span } from './span';

interface Credential {
  readonly kind: string;
  /** Its group `value` is the secret. Every repeat is bounded, so that a giant line takes linear time. */
  readonly pattern: RegExp;
  /** A quick test, without flags, of whether the pattern is worth trying. */
  readonly hint: RegExp;
  readonly isSecret: (value: string, user?: string) => boolean;
}

/** A port, or what stands for one, and a path; the end of a string in code; or a host after a password. */
const NO_PASSWORD =
  /^(?:\d{1,5}|port|PORT|[$#]?\{[^}]*\}+|\$\w+|%[sdv]|<\w+>)[/?#,;'"]|"[,:;)\]}>+]|@[\w.:-]*[/"]/;

/** Values that secretlint's rules miss in part, or report with a wrong range. */
const CREDENTIALS: readonly Credential[] = [
  {
    kind: 'GitHub token',
    hint: /:x-oauth/,
    pattern: /:\/\/(?<value>[^\s:/@]{1,256}):x-oauth-basic@/dg,
    isSecret: (value) => !isPlaceholder(value),
  },
  {
    kind: 'URL password',
    hint: /:\/\/[^\s:/]{0,256}:\S/,
    pattern:
      /:\/\/(?<user>[^\s:/?#"`[]{0,256}):(?!\d{1,5}[?#,;'])(?<value>[^\s/"`]{1,2000})@(?=[\w[/$%{<(\u00c0-\uffff])/dg,
    isSecret: isUrlPassword,
  },
  {
    // With a slash or a quote, which more often end an address: `host:80/a@2x.png`, `"//a:b","me@c"`.
    kind: 'URL password',
    hint: /:\/\/[^\s:/]{0,256}:\S/,
    pattern:
      /:\/\/(?<user>[^\s:/?#"`[]{0,256}):(?<value>(?:(?!:\/\/)[^\s`]){1,256}?)@(?=[\w[$%{<(\u00c0-\uffff][^\s@/"]{0,256}(?:[\s/"]|$))/dg,
    isSecret: (value, user = '') =>
      /[/"]/.test(value) && !NO_PASSWORD.test(value) && !/^[A-Z]$/.test(user) && isUrlPassword(value, user),
  },
  {
    kind: 'AWS secret key',
    hint: /[Ss](?:ecret|ECRET)[_.-]?[AaKk]/,
    pattern: keyNamed('secret[_.-]?access[_.-]?key'),
    isSecret: isRandomKey,
  },
  {
    kind: 'secret key',
    hint: /[Ss](?:ecret|ECRET)[_.-]?[AaKk]/,
    pattern: keyNamed('secret[_.-]?key'),
    isSecret: isRandomKey,
  },
  {
    // Without a name, as in the console's CSV file or a call's arguments: known by the key ID before it.
    kind: 'AWS secret key',
    hint: /A[KS]IA/,
    pattern:
      /(?:AKIA|ASIA)[A-Z0-9]{16}\b[^]{0,80}?[^A-Za-z0-9/+](?<value>[A-Za-z0-9/+]{40})(?![A-Za-z0-9/+])/dg,
    isSecret: (value) => isRandomKey(value) && /[A-Z]/.test(value),
  },
  {
    kind: 'npm token',
    hint: /_(?:auth|pass)/,
    pattern:
      /_(?<=(?:^|\/:|[#;] ?)_)(?:authToken|auth|password) ?= ?["']?(?<value>[\w+/=.~-]{8,8000})["']?(?=\s|$)/dgm,
    isSecret: (value) => !isPlaceholder(value) && !/^[a-z_.]+(?:[A-Z][a-z]+)*$/.test(value),
  },
  {
    kind: 'SendGrid API key',
    hint: /SG\./,
    pattern: /(?<value>SG\.[\w-]{22}\.[\w-]{43})/dg,
    isSecret: (value) => !isPlaceholderToken(value),
  },
];

const ANY_HINT = new RegExp([...new Set(CREDENTIALS.map(({ hint }) => hint.source))].join('|'));

export function findCredentials(text: string): Span[] {
  if (!ANY_HINT.test(text)) return [];
  const spans: Span[] = [];
  for (const { kind, pattern, hint, isSecret } of CREDENTIALS) {
    if (!hint.test(text)) continue;
    for (const match of text.matchAll(pattern)) {
      const [start, end] = match.indices?.groups?.value ?? [];
      if (start === undefined || end === undefined) throw new Error(`The rule for "${kind}" gave no value.`);
      if (isSecret(text.slice(start, end), match.groups?.user)) spans.push({ start, end, kind });
    }
  }
  return spans;
}

function isUrlPassword(value: string, user = ''): boolean {
  // A sketch of an address, such as `u:pw@host`.
  if (/^[a-z]:[a-z]{1,2}$/i.test(`${user}:${value}`)) return false;
  return value !== user && !isPlaceholder(value) && !isStockPassword(value);
}

function keyNamed(name: string): RegExp {
  const assigned = String.raw`\\?["']?\]?\s{0,80}(?::=|=>|[:=,>\s])\s{0,80}\\?["']?`;
  return new RegExp(`${name}${assigned}(?<value>[a-z0-9/+=]{40}[a-z0-9/+]{0,200}={0,2})`, 'dgi');
}

/** Not a long identifier, and not the example in AWS's manual. */
function isRandomKey(value: string): boolean {
  return !/^[a-z]{2,}(?:[A-Z][a-z]{2,})+$/.test(value) && !isPlaceholderToken(value);
}
