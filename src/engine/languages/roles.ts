import { folderPrefix, isDirectlyIn } from '../model/uris';
import { languageOfName } from './languages';

/** What a file is for, judged by its path. A `guide` is a README or a manifest. */
export type FileRole = 'guide' | 'source' | 'prose' | 'other' | 'test';

const TEST_FOLDER =
  /(^|\/)(tests?|__tests__|specs?|e2e|testdata|(__)?(fixtures|mocks|snapshots)(__)?|[^/]*[-_.]tests?)\//i;
const TEST_FILE = /^test_|^conftest\.py$|([._-](test|spec)(-d)?|[a-z]Tests?)\.\w+$/;
const GUIDE =
  /^(readme(\.\w+)?|package\.json|deno\.jsonc?|cargo\.toml|pyproject\.toml|setup\.py|go\.mod|pom\.xml|build\.gradle(\.kts)?|gemfile|composer\.json|cmakelists\.txt|mix\.exs|pubspec\.yaml|package\.swift|[^/]*\.csproj)$/i;
const PROSE_NAME = /^(licen[cs]e|changelog|changes|authors|notice)$/i;

/** Code and files that are about the project rather than part of it. */
const AUXILIARY_FOLDER =
  /(^|\/)(\.[^./]|(examples|samples|demos|docs?|documentation|website|(__)?bench(es|marks?)?(__)?|fuzz|dist|vendor|third[_-]?party|[^/]+[ _-]examples?)\/)/i;
const AUXILIARY_FILE = /^\.[^.]|\.config\.\w+$/i;
/** Within a source folder these are packages like any other, as in `src/main/java/com/example`. */
const AUXILIARY_OUTSIDE_SOURCE =
  /^(?:(?!(?:src|lib|app)\/)[^/]*\/)*?(?:example|sample|demo|scripts|tools)\//i;

export function roleOf(path: string): FileRole {
  return createRoleFinder()(path);
}

/** For many paths. It judges a folder once for all its files, as long as they come one after another. */
export function createRoleFinder(): (path: string) => FileRole {
  let [folder, isTests, isAuxiliary] = ['', false, false];
  return (path) => {
    if (!isDirectlyIn(path, folder)) {
      folder = folderPrefix(path);
      isTests = TEST_FOLDER.test(folder);
      isAuxiliary = !isTests && (AUXILIARY_FOLDER.test(folder) || AUXILIARY_OUTSIDE_SOURCE.test(folder));
    }
    const name = path.slice(folder.length);
    if (isTests || TEST_FILE.test(name)) return 'test';
    const role = languageOfName(path).role ?? (PROSE_NAME.test(name) ? 'prose' : 'other');
    if (isAuxiliary || AUXILIARY_FILE.test(name)) return role === 'prose' ? role : 'other';
    return GUIDE.test(name) ? 'guide' : role;
  };
}

export function isLicenceFile(path: string): boolean {
  return /^(licen[cs]e|copying|notice)(-[\w.]+|\.md|\.txt)?$/i.test(path.slice(path.lastIndexOf('/') + 1));
}
