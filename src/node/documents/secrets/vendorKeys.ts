import { isPlaceholderToken } from './placeholders';
import type { SecretMatch } from './secretMatch';
import { isGenerated } from './secretNames';

/** Keys that their shape gives away and secretlint's rules lack: kind, prefix and the rest. The first match wins. */
const SHAPES: readonly (readonly [kind: string, prefix: RegExp, rest: RegExp])[] = [
  ['JWT', /eyJ/, /[\w-]{8,2000}\.[\w-]{2,20000}\.[\w-]{16,2000}(?:\.[\w-]{16,2000}){0,2}/],
  ['Google API key', /AIza/, /[\w-]{35}/],
  ['Google OAuth secret', /GOCSPX-|ya29\.|1\/\/0/, /[\w-]{24,2000}/],
  ['Stripe key', /[sr]k_(?:live|test|prod)_|whsec_/, /[A-Za-z\d+/]{16,250}/],
  ['OpenRouter API key', /sk-or-/, /[\w-]{32,200}/],
  [
    'API key',
    /sk[-_]|xai-|pplx-|nvapi-|tvly-|csk-|fw_|r8_|pcsk_|lsv2_|jina_|tgp_v1_/,
    /(?:[a-z\d]{1,10}[_-]){0,2}(?=[\w-]{0,40}[A-Za-z\d]{16})[\w-]{24,300}/,
  ],
  ['PyPI token', /pypi-AgE/, /[\w-]{40,1000}/],
  ['DigitalOcean token', /do[opr]_v1_/, /[a-f\d]{64}/],
  ['Supabase key', /sbp_|sb_secret_/, /[\w-]{24,100}/],
  ['Mailgun key', /key-/, /[a-f\d]{32}\b/],
  ['Twilio key', /SK/, /[a-f\d]{32}\b/],
  ['age key', /AGE-SECRET-KEY-/, /[A-Z\d]{59}/],
  [
    'access token',
    /ATATT3|sntry[su]_|sq0(?:atp|csp)-|xkeysib-|PMAK-|dp\.(?:pt|st|sa)\.|pul-|rubygems_|tskey-|nfp_|pscale_(?:pw|tkn)_|NRAK-|gl(?:rt|dt|ptt)-|HRKU-/,
    /[\w=-]{22,400}/,
  ],
];

const PREFIX = new RegExp(SHAPES.map(([, prefix]) => prefix.source).join('|'), 'g');
const PATTERNS = SHAPES.map(([kind, prefix, rest]) => ({
  kind,
  pattern: new RegExp(`(?:${prefix.source})(${rest.source})`, 'y'),
}));
/** A key starts a word, or follows an escape such as `\n`, `%20` or a colour code. */
const BOUNDARY = /(?:^|[^\w+-]|\\[nrt]|%[\dA-F]{2}|\[[\d;]*m|\n[+-]|:-)$/i;

export function findVendorKeys(text: string): SecretMatch[] {
  const spans: SecretMatch[] = [];
  for (const start of prefixesIn(text)) {
    if (start < (spans.at(-1)?.end ?? 0) || !BOUNDARY.test(text.slice(Math.max(0, start - 12), start)))
      continue;
    for (const { kind, pattern } of PATTERNS) {
      pattern.lastIndex = start;
      const [key, rest = ''] = pattern.exec(text) ?? [];
      if (key === undefined || !isGenerated(rest) || isPlaceholderToken(key)) continue;
      spans.push({ start, end: start + key.length, kind });
      break;
    }
  }
  return spans;
}

/** Every key is at least this long. */
const MIN_LENGTH = 24;
const IN_KEY = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.+/=-]/.test(String.fromCharCode(code))),
);

/** Searches only long runs of a key's characters, which can be found without looking at most of a text. */
function prefixesIn(text: string): number[] {
  const isInKey = (at: number): boolean => {
    const code = text.charCodeAt(at);
    return code < IN_KEY.length && IN_KEY[code] === 1;
  };
  const starts: number[] = [];
  for (let start = 0; start + MIN_LENGTH <= text.length;) {
    let at = start + MIN_LENGTH - 1;
    while (at >= start && isInKey(at)) at--;
    if (at < start) {
      for (at = start + MIN_LENGTH; at < text.length && isInKey(at);) at++;
      const run = text.slice(start, at);
      for (let match = PREFIX.exec(run); match; match = PREFIX.exec(run)) starts.push(start + match.index);
    }
    start = at + 1;
  }
  return starts;
}
