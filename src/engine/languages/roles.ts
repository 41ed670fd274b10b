/** What a file is for, judged by its path. A `guide` is a README or a manifest. */
export type Role = 'guide' | 'source' | 'prose' | 'other' | 'test';

const TEST_FOLDER =
  /(^|\/)(tests?|__tests__|specs?|e2e|testdata|(__)?(fixtures|mocks|snapshots)(__)?|[^/]*[-_.]tests?)\//i;
const TEST_FILE = /(^|\/)(test_[^/]*|conftest\.py|[^/]*([._-](test|spec)(-d)?|[a-z]Tests?)\.\w+)$/;
const GUIDE =
  /(^|\/)(readme(\.\w+)?|package\.json|deno\.jsonc?|cargo\.toml|pyproject\.toml|setup\.py|go\.mod|pom\.xml|build\.gradle(\.kts)?|gemfile|composer\.json|cmakelists\.txt|mix\.exs|pubspec\.yaml|package\.swift|[^/]*\.csproj)$/i;
const PROSE =
  /\.(md|mdx|markdown|rst|txt|adoc|org|tex)$|(^|\/)(licen[cs]e|changelog|changes|authors|notice)$/i;
const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|py[ix]?|go|rs|java|kts?|scala|groovy|cs|fs|vb|[ch](pp|xx|\+\+)?|cc|hh|cu|mm?|swift|rb|php|(ba|z)?sh|ps1|lua|p[lm]|r|jl|dart|exs?|[eh]rl|hs|mli?|clj[sc]?|elm|zig|nim|sol|sql|proto|graphql|tf|html?|s?css|less|ipynb)$/i;
/** Code and files that are about the project rather than part of it. */
const AUXILIARY =
  /(^|\/)(\.[^./]|(examples?|samples?|demos?|docs?|scripts|tools|(__)?bench(es|marks?)?(__)?|vendor|third_party)\/)|\.config\.\w+$/;

export function roleOf(path: string): Role {
  if (TEST_FOLDER.test(path) || TEST_FILE.test(path)) return 'test';
  if (AUXILIARY.test(path)) return PROSE.test(path) ? 'prose' : 'other';
  if (GUIDE.test(path)) return 'guide';
  if (SOURCE.test(path)) return 'source';
  return PROSE.test(path) ? 'prose' : 'other';
}

/** Plain text, command output and pasted text could be anything. */
export function isUntyped(path: string): boolean {
  return /(\.(txt|out)|(^|\/)[^./]*)$/i.test(path);
}
