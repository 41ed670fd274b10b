import { isPlaceholder, wordsOf } from './placeholders';

const SECRET_NAME =
  /secret|passw|passphrase|token(?!s|iz)|credential|(?:key|pass|pwd)(?: |$)|(?:^| )(?:pw|pin|salt|pepper|auth|seed|mnemonic|signature|cookie|otp)(?: |$)/;
/** `TOKEN_URL` and `PASSWORD_MIN_LENGTH` are about a secret without being one. */
const ABOUT_A_SECRET =
  /(?:^| )(?:url|uri|host|domain|endpoint|port|path|file|dir|name|user|username|type|mode|method|provider|driver|algorithm|header|prefix|length|size|ttl|timeout|expiry|expiration|in|seconds|minutes|days|rounds|enabled|issuer|audience|region)$/;
const SWITCH = /^(?:true|false|yes|no|on|off|null|nil|none|undefined|\d{1,3})$/i;
/** Anything longer is not read, but redacted. */
const LONGEST_SETTING = 2000;

/** A word, a short number with its unit, a version or address, a region, a path, or a URL without a query. */
const ORDINARY =
  /^(?:[a-z]{1,12}|\d{1,6}[a-z]{0,2}|v?\d{1,4}(?:\.\d{1,4}){1,3}(?::\d+)?|[a-z]{2}-[a-z]+-\d|[.~]{0,2}\/[\w./-]*|[a-z][a-z\d+]*:\/\/[^\s?#]*)$/i;

/**
 * Under a secret's name, any real value is a secret; under another name, any but an ordinary one is. A
 * template is meant to be shared, so there only a value that looks like a secret is one.
 */
export function isSecretSetting(name: string, setting: string, inTemplate: boolean): boolean {
  if (setting.length > LONGEST_SETTING) return true;
  const value = setting.replace(/\$\{\w+:?[-=]([^}]*)\}/g, '$1');
  if (SWITCH.test(value) || isPlaceholder(value)) return false;
  const words = wordsOf(name).join(' ');
  if (SECRET_NAME.test(words) && !ABOUT_A_SECRET.test(words)) return true;
  // An address's password has a rule of its own, which leaves the rest readable.
  const rest = value.replace(/(:\/\/[^\s:/]*):[^\s/]*@/g, '$1@');
  return (
    (!inTemplate && !ORDINARY.test(rest)) ||
    holdsNamedSecret(rest) ||
    (rest.match(/[A-Za-z0-9]+/g) ?? []).some(looksRandom) ||
    holdsUuid(rest) ||
    looksLikePassword(rest)
  );
}

/** As in `Server=db;Password=…`, `?token=…` or JSON. */
function holdsNamedSecret(value: string): boolean {
  const parts = value.matchAll(/(?:password|pwd|secret|token|key)\\?["']? ?[=:] ?\\?["']?([^\s;&,"'\\]+)/gi);
  return [...parts].some(([, part = '']) => !SWITCH.test(part) && !isPlaceholder(part));
}

function looksLikePassword(value: string): boolean {
  return (
    /^[^\s/]{8,}$/.test(value) && [/[a-z]/, /[A-Z]/, /\d/, /[!#$%^&*]/].every((kind) => kind.test(value))
  );
}

function holdsUuid(value: string): boolean {
  return /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i.test(value);
}

/** Words and versions seldom change between digits, capitals and small letters; keys do all the time. */
function looksRandom(run: string): boolean {
  if (run.length >= 32) return true;
  const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return run.length >= 8 && pieces.length >= 4 && run.length / pieces.length < 4;
}
