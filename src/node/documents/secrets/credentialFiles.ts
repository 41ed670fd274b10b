// Formats in which a value's place, not its name, says that it is a secret.
import { isCertainPlaceholder } from './placeholders';
import type { SecretMatch } from './secretMatch';

const TERRAFORM_STATE = /\.tfstate(?:\.\w+)*$/;

/** Each pattern's first group that matches is the secret. */
const FORMATS: readonly { readonly name: RegExp; readonly pattern: RegExp }[] = [
  {
    name: /^[._]netrc\b|^netrc$|^\.authinfo$/,
    pattern: /\b(?:password|account)\s+(?:"((?:\\.|[^"\\\n])+)"|(\S+))/dg,
  },
  { name: /^\.pgpass\b|^pgpass(?:\.conf)?$/, pattern: /^(?!#)(?:(?:\\.|[^:\\\n])*:){4}(.+)/dgm },
  { name: /^\.git-credentials$/, pattern: /^\w+:\/\/(?:[^:@\n]*:)?(.+)@/dgm },
  { name: /^\.htpasswd$/, pattern: /^[^:\n]+:(.+)/dgm },
  { name: /^\.vault[-_](?:token|pass\w*)(?:\.txt)?$/, pattern: /(\S+)/dg },
  {
    name: TERRAFORM_STATE,
    pattern:
      /"(?:result|b64_std|b64_url)": ?"([^"\n]+)"|"value": ?"([^"\n]+)"(?=[^{}]{0,100}"sensitive": ?true)/dg,
  },
];

/** Any attribute of a state may be a secret, so it is packed only when it is picked by name. */
export function isTerraformState(fileName: string): boolean {
  return TERRAFORM_STATE.test(fileName);
}

export function findStoredCredentials(text: string, fileName: string): SecretMatch[] {
  const format = FORMATS.find(({ name }) => name.test(fileName));
  const stored = format
    ? [...text.matchAll(format.pattern)].flatMap((match) => spanOf(match, 0, 'password'))
    : [];
  return [...stored, ...findKubernetesData(text)].filter(
    ({ start, end }) =>
      !isCertainPlaceholder(text.slice(start, end)) && !/\{\{|^<.*>$/.test(text.slice(start, end)),
  );
}

const SECRET_KIND = /^[ -]{0,40}"?kind"?: ?["']?Secret["']?,?[ \t]*$|[{,] ?"kind": ?"Secret"[,}]/m;
const YAML_DATA = /^( {0,40})(?:data|stringData): *\n(?:(?:\1 .*)?(?:\n|$)){1,5000}/gm;
const YAML_ENTRY =
  /^( {1,80})["']?[\w.-]+["']?: +(?:[|>][+-]?\n +((?:.*\n\1 ){0,5000}.*)|"(.+)"|'(.+)'|([^\s#]\S*(?: [^\s#]+){0,50}))/dgm;
const JSON_DATA = /"(?:data|stringData)": ?\{[^{}]*\}/g;
const JSON_ENTRY = /(": ?)"((?:\\.|[^"\\\n])+)"/dg;

/** Every value of a Kubernetes Secret, whatever it is called. A ConfigMap in the same file stays. */
function findKubernetesData(text: string): SecretMatch[] {
  if (!text.includes('Secret') || !SECRET_KIND.test(text)) return [];
  const spans: SecretMatch[] = [];
  let offset = 0;
  for (const manifest of text.split(/^(?=---|- apiVersion:)/m)) {
    for (const [data, entry] of SECRET_KIND.test(manifest)
      ? ([
          [YAML_DATA, YAML_ENTRY],
          [JSON_DATA, JSON_ENTRY],
        ] as const)
      : []) {
      for (const block of manifest.matchAll(data))
        for (const match of block[0].matchAll(entry))
          spans.push(...spanOf(match, offset + block.index, 'Kubernetes secret', 2));
    }
    offset += manifest.length;
  }
  return spans;
}

function spanOf(match: RegExpMatchArray, offset: number, kind: string, firstGroup = 1): SecretMatch[] {
  const range = match.indices?.slice(firstGroup).find(Boolean);
  return range ? [{ start: offset + range[0], end: offset + range[1], kind }] : [];
}
