import { holdsRandomPart, isSecretName } from './envSettings';
import { isSurePlaceholder } from './placeholders';
import type { Span } from './span';

/** Stricter than in a `.env` file: `SORT_KEY` and `PUBLIC_KEY` are no secrets. */
const CLEAR_NAME =
  /(?:SECRET|PASS|TOKEN|CREDENTIAL|PW|(?:API|ACCESS|PRIVATE|SIGNING|ENCRYPTION|MASTER|AUTH|APP|LICENSE)_?KEY)[A-Z\d_]{0,80}=/;
const LINE =
  /^\uFEFF?[+-]?[ \t]{0,80}(?:[#-] ?)?(?:export |declare -x )?(?<name>[A-Z\d_]{2,200}=)(?<quote>["']?)(?<value>[^\s"'`]{8,2000})\k<quote>(?:[ \t]{1,80}(?:#.*)?)?$/dgm;
/** A substitution, a call, an index, a member, or an argument in a list. */
const CODE = /\$[{(]|^\$[A-Z\d_]+$|^[\w.]+[([].*[)\]];?$|^[a-z_]+(?:\.\w+)+;?$|,$/;

/** The secrets of `.env` text under another name, as in a diff or on standard input. */
export function findEnvLines(text: string): Span[] {
  if (!CLEAR_NAME.test(text)) return [];
  const spans: Span[] = [];
  for (const match of text.matchAll(LINE)) {
    const { name = '', value = '' } = match.groups ?? {};
    if (!CLEAR_NAME.test(name) || !isSecretName(name.slice(0, -1))) continue;
    if (CODE.test(value) || isSurePlaceholder(value) || /x{10}|X{10}|EXAMPLE/.test(value)) continue;
    const range = match.indices?.groups?.value;
    if (range && holdsRandomPart(value)) spans.push({ start: range[0], end: range[1], kind: '.env value' });
  }
  return spans;
}
