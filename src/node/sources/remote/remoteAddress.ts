import { unescape } from 'node:querystring';
import { PackError } from '../../platform/packError';

export interface RemoteAddress {
  /** For git alone, since it may hold credentials. */
  readonly url: string;
  /** The URL without them: all that may be shown or stored. */
  readonly shown: string;
  /** A ref, and perhaps a path after it. Only the remote knows where `fix/menu/src` divides. */
  readonly refAndPath?: string;
}

/** What was typed is never repeated, since a mistyped address may hold a password anywhere. */
const NOT_AN_ADDRESS =
  'That is no address of a repository. Give a git URL, a web address, or owner/name for GitHub.';

const UNESCAPED_PASSWORD = 'In a password, write # as %23, / as %2F and ? as %3F.';

/** Such a character ends the host's name early, so the user's name would be shown and contacted as the host. */
const CUT_USER_INFO = /^\w+:\/\/[^/#?]*(?:[#?].*|\/[^/#]*[^/#])@/;
/** Others, such as `ext::`, name a program to run. */
const PROTOCOL = /^(?:https?|ssh|git|file):\/\//i;
const GITHUB_NAME = /^\w[\w-]*\/[\w.-]+\/?$/;
const HOST_AND_PATH = /^\w[\w-]*(?:\.[\w-]+)+\//;
/** As `git@host:owner/name`. One letter before the colon is a Windows drive. */
const SSH_SHORTHAND = /^(?:\w[\w.-]*@)?(\w[\w.-]+:(?![:-]|\/\/)[^@]+)$/;

/** The pages of GitLab, and those of GitHub, Gitea and Bitbucket: the repository, then the ref with its path. */
const PAGES = [
  /^(.+?)\/-\/(?:tree|blob|commit)\/(.+)/,
  /^(\/[^/]+\/[^/]+)\/(?:tree|blob|commit|src(?:\/(?:branch|tag|commit))?)\/(.+)(?<!\.git)$/,
];

/** Reads `URL[#REF[/PATH]]`, `owner/name`, or the address of a page. Throws `PackError`. */
export function parseRemoteAddress(given: string): RemoteAddress {
  const [typed = '', fragment] = given.trim().split(/#(.*)/s);
  if (/\p{Cc}/u.test(given.trim())) throw new PackError(NOT_AN_ADDRESS);
  const refAndPath = fragment === '' ? undefined : fragment;
  const overSsh = SSH_SHORTHAND.exec(typed)?.[1];
  if (overSsh !== undefined) return { url: typed, shown: overSsh, refAndPath };

  const full = withProtocol(typed);
  if (!PROTOCOL.test(full)) throw new PackError(NOT_AN_ADDRESS);
  if (/^file:/i.test(full)) return { url: full, shown: withoutUserInfo(full), refAndPath };
  if (CUT_USER_INFO.test(withProtocol(given.trim())))
    throw new PackError(`${NOT_AN_ADDRESS} ${UNESCAPED_PASSWORD}`);
  if (!URL.canParse(full)) throw new PackError(NOT_AN_ADDRESS);
  const url = new URL(full);
  if (/^(?:-|%2d|$)/i.test(url.username + url.host) || url.host.startsWith('-'))
    throw new PackError(NOT_AN_ADDRESS);
  url.search = '';
  url.pathname = url.pathname.replace(/\/+$/, '');
  const pages = url.protocol.startsWith('http') ? PAGES : [];
  const [, repository, place] = pages.map((page) => page.exec(url.pathname)).find(Boolean) ?? [];
  if (repository !== undefined) url.pathname = repository;
  // The fragment of a page is a line or a heading.
  return {
    url: url.href,
    shown: withoutUserInfo(url.href),
    refAndPath: place === undefined ? refAndPath : unescape(place),
  };
}

function withProtocol(typed: string): string {
  if (GITHUB_NAME.test(typed)) return `https://github.com/${typed}`;
  return HOST_AND_PATH.test(typed) ? `https://${typed}` : typed;
}

function withoutUserInfo(text: string): string {
  return text.replace(/(?<=:\/\/)[^/\s]*@/g, '');
}

/** For what git, ssh or the server said about the address. */
export function withoutCredentials(text: string, { url }: RemoteAddress): string {
  const [, userInfo, password] = /^\w+:\/\/([^/:]*(?::([^/]+))?@)/.exec(url) ?? [];
  const secrets = [userInfo, password].flatMap((secret) => (secret ? [secret, unescape(secret)] : []));
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, ''), withoutUserInfo(text));
}

export function hasPassword(url: string): boolean {
  return URL.canParse(url) && new URL(url).password !== '';
}

/** Such as "express". */
export function repositoryName(shown: string): string {
  return unescape(/([^/:\\]+?)(?:[/\\]?\.git)?[/\\]*$/.exec(shown)?.[1] ?? 'remote');
}
