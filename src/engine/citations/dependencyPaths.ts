const GO_STANDARD_PACKAGES =
  'bufio|bytes|compress|context|crypto|database|encoding|fmt|html|internal|io|log|math|net|os|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|syscall|testing|text|time';

/** Where package managers and language runtimes keep their code. */
const DEPENDENCY = new RegExp(
  [
    String.raw`(?:^|/)(?:node_modules|bower_components|site-packages|dist-packages|vendor|gems|\.yarn|\.deno)/`,
    String.raw`^(?:node|ext|bun):|^internal/(?:modules|process|main)/.*\.js$`,
    String.raw`/lib(?:64)?/(?:python|pypy|ruby)[\d.]*/|/Python[\d.-]*/Lib/`,
    String.raw`/pkg/mod/|@v\d[^/]*/|/go(?:-?[\d.]+|root)?/(?:[^/]+/){0,2}src/(?:${GO_STANDARD_PACKAGES})/`,
    String.raw`/\.?cargo/(?:registry|git)/|/rustc/[\da-f]+/|/rustlib/|^library/(?:std|core|alloc)/`,
    String.raw`^(?:java|javax|jdk|sun|kotlin|kotlinx|scala|android|androidx)/.*\.(?:java|kt|scala)$`,
    String.raw`^/_/src/(?:libraries|coreclr)/|/\.nuget/|^/usr/(?:local/)?(?:include|lib|lib64)/`,
  ].join('|'),
  'i',
);

/**
 * Whether a path leads into a dependency. Its last `matchedLength` characters are known to match a workspace file,
 * so a `vendor/` among them does not count.
 */
export function isInDependency(path: string, matchedLength = 0): boolean {
  const match = DEPENDENCY.exec(path);
  if (!match) return false;
  const start = match.index + (match[0].startsWith('/') ? 1 : 0);
  return start < path.length - matchedLength;
}
