import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { isPlaceholderToken } from './placeholders';
import { PRESET_RULES, type PresetRule } from './presetRules';
import { skip, type Span } from './span';

const ANY_HINT = new RegExp(PRESET_RULES.map(({ hint }) => hint.source).join('|'));

/** An account's number is no secret, and the range of a secret key is wrong, so credentials.ts finds those. */
const IGNORED_MESSAGES = new Set(['AWSAccountID', 'AWSSecretAccessKey']);

/** The rules pass over a token that follows a letter, such as the `n` of `\n`, the `D` of `%3D`, the `m` of a colour code or Chinese text. */
const FALSE_LETTERS =
  /\[[\d;:]{0,40}[mK](?<=(?:[^ -~]|\\(?:e|0?33|x1[bB]|u001[bB])|\^\[)\[[\d;:]*.)|\\[nrt]|\\u[\dA-Fa-f]{4}|%[\dA-Fa-f]{2}|[\u0080-\uffff]/g;

/** What secretlint's recommended rules find. Most files hold no hint of a token, and never load the rules. */
export async function findTokens(text: string): Promise<Span[]> {
  if (!ANY_HINT.test(text)) return [];
  const content = text.replace(FALSE_LETTERS, (letters) => ' '.repeat(letters.length));
  const rules = PRESET_RULES.filter(({ hint }) => hint.test(text));
  const spans = await Promise.all(rules.map((rule) => runRule(rule, content)));
  return spans.flat().filter(({ start, end }) => !isPlaceholderToken(text.slice(start, end)));
}

/**
 * Calls the rule without secretlint's core, whose profiler keeps marks for every file and which compares every
 * finding with every other.
 */
async function runRule({ name, kind }: PresetRule, content: string): Promise<Span[]> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  const rule = rules.find(({ meta }) => meta.id === `@secretlint/secretlint-rule-${name}`);
  if (!rule) throw new Error(`The secret scanner has no rule "${name}".`);

  const spans: Span[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (messageId) => ({ message: '', messageId: String(messageId), data: undefined }),
    ignore: () => undefined,
    report({ message, range: [start, end] }) {
      // Some rules stop at a fixed length, short of the token's end.
      if (!IGNORED_MESSAGES.has(message.messageId))
        spans.push({ start, end: skip(/\w{1,200}/y, content, end), kind });
    },
  };
  // Under its real name, an .npmrc or a package.json gets wrong ranges; credentials.ts covers both.
  const source = { content, filePath: 'text' } as SecretLintSourceCode;
  await rule.create(context, { enableIDScanRule: true }).file?.(source);
  return spans;
}
