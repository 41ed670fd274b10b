// One rule for every syntax: a secret's name, something that links it to a value, and a literal.
import { memoize } from '../../../engine/model/memoize';
import type { Span } from '../../../engine/model/ranges';
import { endOfMatch, type SecretMatch } from './secretMatch';
import { classOfName, isGenerated, isSecretLiteral, isWords, NAME_HINT, type NameClass } from './secretNames';

/** In these files a value needs no quotes. Anywhere else a bare word may be a variable. */
const SETTINGS_FILE =
  /\.(?:ya?ml|properties|ini|cfg|cnf|conf|config|service|[a-z]*sh|bat|cmd|mk|http|rest)(?:\.\w+)?$|^(?:Dockerfile|Containerfile|Makefile|Procfile|config$|credentials$|kubeconfig)|\.dockerfile$|^\.\w+(?:rc|cfg|_profile)$/i;
const SCRIPT_FILE = /\.(?:[a-z]*sh)$|^\.\w*(?:shrc|profile)$/;
const PLAIN_TEXT_FILE = /^[^.]*$|\.(?:txt|log|out|md|rst|diff|patch)$/i;

const CLOSE = String.raw`(?:\\?["'\x60])?`;
const GAP = String.raw`[ \t]{0,80}`;
const TYPE = String.raw`(?:\??: ?[\w&'.<>[\]|? ]{1,40}?| (?:string|As String)|\[\d*\]| \{ ?get;[\w; ]{0,30}\})`;
const CONVERSION = String.raw`(?:new )?(?:[\w.:()]{1,30}[.:])?(?:String|from|Some|of|encode|bytes)`;
const FALLBACK = String.raw`(?:\|\||\?\?|\?:|or)`;

/**
 * The ways from a name to its value, tried in order. After a `sure` link even a word is the value. After the others
 * it may be the next word of a sentence or of a list.
 */
const LINKS = (
  [
    // name="…" value="…", and the same in YAML, JSON and a Terraform variable
    [
      String.raw`${CLOSE}(?:,|,?\s{1,80}|: ?(?=\{))(?:\{[^{}]{0,300}?)?["']?(?:\w{1,12}:|Parameter)?(?:value|default)["']?${GAP}[:=]${GAP}`,
      'sure',
    ],
    // A parameter's default in YAML, after its other fields
    [
      String.raw`:\n(?: {1,40}(?:type|description|noecho|required): .{1,200}\n){0,4} {1,40}(?:value|default): `,
      'sure',
    ],
    // <password>…<, name="password">…<, <key>password</key><string>…<
    [
      String.raw`(?:["']?>(?:\s{0,80}<value>)?|["'][^<>\n]{1,80}>\s{0,80}<value>|</key>\s{0,80}<string>)(?:<!\[CDATA\[)?(?=[^<\n]{1,2000}<\/)`,
      'element',
    ],
    // password: string = "…"
    [String.raw`${TYPE} {1,8}= {1,8}(?=\w{0,2}#?["'\x60])`, 'sure'],
    // password = options.pw || "…"
    [String.raw`(?:${TYPE} ?=|${CLOSE} ?[:=]) ?[\w$][\w$.?[\]()"']{0,60} ${FALLBACK} (?=["'])`, 'loose'],
    // "apiKeys": ["…"], and **Password:** …
    [String.raw`(?<=s)${CLOSE} ?[:=] ?\[\s{0,80}(?=["'])|(?::\*\*|\*\*:) `, 'loose'],
    // password: |
    [String.raw`: [|>][+-]?\n[ \t]{1,80}|: !!str `, 'sure'],
    // A #define that goes on in the next line
    [String.raw` {1,40}\\\n${GAP}(?=")`, 'sure'],
    // password = String::from("…"), password{"…"}
    [String.raw`(?:(?:${TYPE} ?=|${CLOSE} ?(?::=|[:=])) ?${CONVERSION}\(|\{)(?=["'])`, 'loose'],
    // A value or a list's first entry on the next line
    [String.raw`(?::\n[ \t]{1,80}(?:- )?|>\n[ \t]{0,80})(?=[^\s:<]{1,200}(?:\n|$))`, 'loose'],
    // password = …, "password": …, ${PASSWORD:-…}
    [
      String.raw`${CLOSE}\]?${GAP}(?::-|:=|=>|<-|\?=|\|\|=|=(?![=~])|:(?!:))${GAP}(?:[({]?\n?${GAP}(?=["']))?`,
      'sure',
    ],
    // env.PASSWORD || "…", password == "…", define("PASSWORD", "…"), setPassword("…")
    [
      String.raw`(?:${CLOSE}[\])]? ?(?:${FALLBACK}|[=!]==?) ?|["']\) \{ |\\?["'],\s{0,80}(?:default ?= ?)?|\()(?=\w{0,2}\\?["'])`,
      'loose',
    ],
    // --password …, ENV PASSWORD …, requirepass …
    [String.raw`[ \t]{1,80}(?=["']|\S{0,60}\d|\S{16}|\S{4,16}(?:\n|$)|(?:Bearer|Basic) )`, 'space'],
  ] as const
).map(([source, type]) => ({ pattern: new RegExp(source, 'iy'), type }));

/** The end of a name that may be a secret's, before a link and what may be a literal. It spares most names a closer look. */
const NAME_END = new RegExp(
  String.raw`(?:${NAME_HINT})[\w-]{0,40}(?![\w-])(?=(?:${LINKS.map(({ pattern }) => pattern.source).join('|')})(?![\w.]{1,60}\([\w.&"', ]{0,60}[)\n])\S[^\n]{3})`,
  'gi',
);

const NAME_BEFORE = /(?<=([\w.-]{1,80}))/y;

/** After these, a name and a space are an assignment. */
const DECLARATION = /(?:\b(?:ENV|setx|setenv|set -\w+)|#\s?define)[ \t]+$/;
const OPENING_QUOTE = /(?:r#|[bfruBRLN@$]|\[\]byte\()?(?:"""|'''|\\?["'`])/y;
/** A value is judged by its start, which keeps a giant line linear. */
const JUDGED_LENGTH = 200;

export function findNamedValues(text: string, fileName: string): SecretMatch[] {
  const spans: SecretMatch[] = [];
  const classOf = memoize(classOfName);
  for (let from = 0; ;) {
    NAME_END.lastIndex = from;
    if (!NAME_END.test(text)) return spans;
    from = NAME_END.lastIndex;
    NAME_BEFORE.lastIndex = from;
    const [, name = ''] = NAME_BEFORE.exec(text) ?? [];
    const start = from - name.length;
    const nameClass = classOf(name);
    const span = nameClass && valueAfter(text, { start, end: from }, nameClass, fileName);
    if (!span) continue;
    const isList = LIST_START.test(text.slice(from, span.start));
    for (const found of isList ? listFrom(text, span, nameClass) : [span]) {
      spans.push(found);
      from = found.end;
    }
  }
}

const LIST_START = /(?:[:=] ?\[\s*|\n[ \t]*- )["']?$/;
const NEXT_ENTRY = /["']?(?:,\s{0,80}["']|\n[ \t]{1,80}- ["']?)([^\s"']+)(?=["'\n]|$)/y;

/** The first entry of a list under a secret's name, and the later ones that are secrets too. */
function listFrom(text: string, first: SecretMatch, nameClass: NameClass): SecretMatch[] {
  const entries = [first];
  NEXT_ENTRY.lastIndex = first.end;
  for (let match; (match = NEXT_ENTRY.exec(text));) {
    const [end, entry = ''] = [NEXT_ENTRY.lastIndex, match[1]];
    const value = entry.slice(0, JUDGED_LENGTH);
    if (isSecretLiteral(value, nameClass) && isGenerated(value))
      entries.push({ ...first, start: end - entry.length, end });
  }
  return entries;
}

function valueAfter(
  text: string,
  { start: nameStart, end: nameEnd }: Span,
  nameClass: NameClass,
  fileName: string,
): SecretMatch | undefined {
  const name = text.slice(nameStart, nameEnd);
  const link = LINKS.find(({ pattern }) => endOfMatch(pattern, text, nameEnd) > nameEnd);
  if (!link) return undefined;
  const linkEnd = endOfMatch(link.pattern, text, nameEnd);
  if (nameClass === 'key' && endOfMatch(/\S{20}/y, text, linkEnd) === linkEnd) return undefined;
  const before = text.slice(Math.max(0, nameStart - 100), nameStart);
  const lead = before.slice(before.lastIndexOf('\n') + 1);
  const place = { name, lead, link: text.slice(nameEnd, linkEnd), fileName };

  let start = endOfMatch(OPENING_QUOTE, text, linkEnd);
  const quote = /\\?["'`]$/.exec(text.slice(linkEnd, start))?.[0];
  // In `"password=" + value` the quote ends a string.
  if (
    quote &&
    !place.link.includes(quote) &&
    lead.split(quote).length % 2 === 0 &&
    /^[\s,;:)+.}\]]/.test(text.charAt(start))
  )
    return undefined;
  const { stop, isLiteral } = quote
    ? { stop: QUOTE_STOPS[quote] ?? WORD_END, isLiteral: true }
    : link.type === 'element'
      ? { stop: /\]\]>|</g, isLiteral: true }
      : unquotedSyntax(place);
  if (!quote) start = endOfMatch(/(?:Bearer|Basic|Token|Bot) |&[\w-]{1,40} /iy, text, start);
  const head = text.slice(start, start + JUDGED_LENGTH);
  const value = head.slice(0, endOf(head, 0, stop)).trimEnd();
  if (!isSecretLiteral(value, nameClass, name)) return undefined;
  // In `"password": { "format": …` the string is an object's first key.
  if (/\{\s*$/.test(place.link) && /^\\?["'] ?(?::|=>)/.test(head.slice(value.length))) return undefined;

  const isSure =
    link.type === 'sure' || link.type === 'element' || DECLARATION.test(lead) || /define\(["']$/.test(lead);
  if (!quote && /^\*[\w-]+$|^![a-zA-Z!][a-zA-Z]+(?: |$)/.test(value)) return undefined;
  // A getter's argument says which secret is wanted.
  if (place.link === '(' && /(?:^|\.)(?:get|has|find|load|read|fetch)[^.]*$/i.test(name)) return undefined;
  // In "pass n_jobs=4" the name is a verb, and what follows is an argument.
  if (link.type === 'space' && !isSure && /^[a-z_]{3,}=[^=]/.test(value)) return undefined;
  if (!isLiteral && !isBareSecret(value, fileName)) return undefined;
  if (!isSure && !isGenerated(value) && !/^[A-Za-z]{4,}\d{2,}$/.test(value)) return undefined;
  if (
    link.type === 'space' &&
    !isSure &&
    !name.startsWith('-') &&
    !quote &&
    !isLiteral &&
    !isGenerated(value)
  )
    return undefined;
  const end = value.length < JUDGED_LENGTH ? start + value.length : endOf(text, start, stop);
  return { start, end, kind: /pass|pw/i.test(name) ? 'password' : 'secret' };
}

const QUOTE_STOPS: Readonly<Record<string, RegExp>> = {
  '"': /(?<!\\)"|\n/g,
  "'": /(?<![\\'])'(?!'\w)|^'|\n/g,
  '`': /[`\n]/g,
  '\\"': /\\"|\n/g,
  "\\'": /\\'|\n/g,
};
const WORD_END = /[\s"'`]|\\[nrt"]|[,;.)\]}]+(?:\s|$)/g;

interface Place {
  readonly name: string;
  /** The text before the name on its line. */
  readonly lead: string;
  readonly link: string;
  readonly fileName: string;
}

/** What ends a value without quotes, and whether it is certain to be text rather than code. */
function unquotedSyntax({ name, lead, link, fileName }: Place): { stop: RegExp; isLiteral: boolean } {
  // A URL's query, a connection string, and a default in a shell's substitution.
  if (link === '=' && /\S[?&]$|&amp;$/.test(lead)) return { stop: /[\s"'`&#<>)\\]/g, isLiteral: true };
  if (link === '=' && /\w=[^;\s][^;]*;(?:\w+ )?$|["'][\w ]+=[^;"']+; $/.test(lead))
    return { stop: /[\n"'`;<\\]/g, isLiteral: true };
  if (lead.endsWith('${')) return { stop: /[\n}]/g, isLiteral: link !== ':' || SETTINGS_FILE.test(fileName) };
  if (!SETTINGS_FILE.test(fileName))
    return { stop: /[\s"'`]|\\[nrt"]|[,;&](?=[\w -]{1,40}[=:])|[,;.)\]}]+(?:\s|$)/g, isLiteral: false };
  const startsLine =
    /^[\s#;-]*(?:set )?$/i.test(lead) && !SCRIPT_FILE.test(fileName) && !name.startsWith('-');
  if ((startsLine && link.trim() !== '') || link.includes('\n'))
    return { stop: /\n|[ \t][#\\]/g, isLiteral: true };
  const isAssigned = link === '=' || /^\s*$|[{,] ?$/.test(lead) || DECLARATION.test(lead);
  return { stop: WORD_END, isLiteral: isAssigned };
}

/** Where code may stand, a bare value must not read as a name, a member, a call or a type. */
function isBareSecret(value: string, fileName: string): boolean {
  if (/^[&*!$@:+-]*[\w.:?!$>-]*[([{<]|^0x|\]\(/.test(value) || value.length < 6) return false;
  const bare = value.replace(/^[&*!$@]+|[!?]+$/g, '').replace(/[?!]\.|->/g, '.');
  if (!isWords(bare))
    return isGenerated(bare) && (PLAIN_TEXT_FILE.test(fileName) || /^(?=.*\d)[^.,()[\]{}]{12,}$/.test(bare));
  return (
    PLAIN_TEXT_FILE.test(fileName) &&
    /^[A-Za-z]+\d+!*$/.test(value) &&
    !/^(?:pass|secret|token|key|sha|base)/i.test(value)
  );
}

function endOf(text: string, from: number, stop: RegExp): number {
  stop.lastIndex = from;
  return stop.exec(text)?.index ?? text.length;
}
