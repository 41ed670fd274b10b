import { findCredentials } from './credentials';
import { isPlaceholder, isCertainPlaceholder, wordsOf } from './placeholders';

const SECRET_NAME =
  /secret|passw|passphrase|token(?!iz)|credential|(?:keys?|pass|pwd?)(?: |$)|(?:^| )(?:pin|salt|pepper|auth|seed|mnemonic|signature|cookie|otp)(?: |$)/;
/** `TOKEN_URL` and `PASSWORD_MIN_LENGTH` are about a secret without being one. */
const METADATA_NAME =
  /(?:^| )(?:url|uri|host|domain|endpoint|port|path|file|dir|name|user|username|type|mode|method|provider|driver|algorithm|header|prefix|length|size|ttl|timeout|expiry|expiration|in|seconds|minutes|days|rounds|enabled|issuer|audience|region)$/;
const FLAG_VALUE = /^(?:true|false|yes|no|on|off|null|nil|none|undefined|\d{1,3})$/i;
/** A longer value is redacted without being examined. */
const MAX_VALUE_LENGTH = 2000;

/** A word, a short number with its unit, a version or address, a region, a path, or a URL without a query. */
const ORDINARY_VALUE =
  /^(?:[a-z]{1,12}|\d{1,6}[a-z]{0,2}|v?\d{1,4}(?:\.\d{1,4}){1,3}(?::\d+)?|[a-z]{2}-[a-z]+-\d|[.~]{0,2}\/[\w./-]*|[a-z][a-z\d+]*:\/\/[^\s?#]*)$/i;

/** Under these names a few words are ordinary too: `gpt-4o`, `Europe/Berlin`, `My Shop`, `en_US.UTF-8`. */
const LABEL_NAME =
  /(?:^| )(?:models?|tz|timezone|zone|name|title|lang|language|locale|host|hostname|domain|image|branch|version|env|region|theme)$|(?:^| )model id$/;
const LABEL_VALUE = /^[\p{L}\d][\p{L}\d ./:_+'&-]{0,79}$/u;
/** A URL's `user:password@`. A port and a path before the `@` do not count. */
const USER_INFO = /:\/\/(?![^\s:/@]*(?::\d+)?\/(?:\S*\/)?@)([^\s:/]*)(?::(\S*))?@/;

/**
 * Whether a `.env` value is a secret. Under a secret's name, any real value is; under another name, any but an
 * ordinary one. A template such as `.env.example` is meant to be shared, so there only a value that looks like a
 * secret is one.
 */
export function isSecretSetting(name: string, setting: string, inTemplate: boolean): boolean {
  if (setting.length > MAX_VALUE_LENGTH) return true;
  const value = setting.replace(/\$\{\w+:?[-=]([^}]*)\}/g, '$1');
  if (FLAG_VALUE.test(value) || (inTemplate ? isPlaceholder : isCertainPlaceholder)(value)) return false;
  const words = wordsOf(name).join(' ');
  const isTokenCount = /\btokens\b/.test(words) && /^\d[\d_]{0,8}k?$/i.test(value);
  if (isSecretName(name) && !isTokenCount) return true;
  if (!inTemplate && exposesUserInfo(value)) return true;
  // A URL's password is redacted by `findCredentials`, which leaves the rest of the URL readable.
  const rest = value.replace(USER_INFO, '://$1@');
  const isOrdinary = ORDINARY_VALUE.test(rest) || (LABEL_NAME.test(words) && LABEL_VALUE.test(rest));
  return (!inTemplate && !isOrdinary) || hasNamedSecret(rest) || hasRandomPart(rest);
}

export function isSecretName(name: string): boolean {
  const words = wordsOf(name).join(' ');
  return SECRET_NAME.test(words) && !METADATA_NAME.test(words);
}

/** Whether part of a value looks generated: a random run, a UUID or a strong password. */
export function hasRandomPart(value: string): boolean {
  return (value.match(/[A-Za-z0-9]+/g) ?? []).some(looksRandom) || hasUuid(value) || looksLikePassword(value);
}

/** Whether a URL has user info that `findCredentials` would not redact. */
function exposesUserInfo(value: string): boolean {
  const [info, , password] = USER_INFO.exec(value) ?? [];
  if (info === undefined) return false;
  if (password === undefined) return true;
  return (
    !isCertainPlaceholder(password) &&
    !findCredentials(value).some(({ start, end }) => value.slice(start, end) === password)
  );
}

/** As in `Server=db;Password=…`, `?token=…` or JSON. */
function hasNamedSecret(value: string): boolean {
  const parts = value.matchAll(/(?:password|pwd|secret|token|key)\\?["']? ?[=:] ?\\?["']?([^\s;&,"'\\]+)/gi);
  return [...parts].some(([, part = '']) => !FLAG_VALUE.test(part) && !isPlaceholder(part));
}

function looksLikePassword(value: string): boolean {
  return (
    /^[^\s/]{8,}$/.test(value) && [/[a-z]/, /[A-Z]/, /\d/, /[!#$%^&*]/].every((kind) => kind.test(value))
  );
}

function hasUuid(value: string): boolean {
  return /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/i.test(value);
}

/** Words and versions seldom change between digits, capitals and small letters; keys do all the time. */
function looksRandom(run: string): boolean {
  if (run.length >= 32) return true;
  const pieces = run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return run.length >= 8 && pieces.length >= 4 && run.length / pieces.length < 4;
}
