import type { SkipReason } from './report';

/** Which files of a selected folder are skipped, besides those that git ignores. */
export interface SkipRules {
  /** Gitignore patterns. */
  readonly exclude: readonly string[];
  /** Also skip what its content shows to be generated, minified or installed. */
  readonly detectGenerated: boolean;
}

const DEFAULT_PATTERNS: Partial<Record<SkipReason, readonly string[]>> = {
  dependencies: [
    'node_modules/',
    'bower_components/',
    '.venv/',
    '.tox/',
    '**/.yarn/cache/',
    '**/.yarn/releases/',
    'jspm_packages/',
    '.pnpm-store/',
    'site-packages/',
    '__pypackages__/',
    '.eggs/',
    '.nox/',
    '.pixi/',
    '.direnv/',
    '.terraform/',
    '.terragrunt-cache/',
    '.dart_tool/',
    '.pub-cache/',
    '.gradle/',
    '.stack-work/',
    'elm-stuff/',
    '**/Carthage/Checkouts/',
    '**/renv/library/',
    '**/vendor/bundle/',
  ],
  'lock-file': [
    '*.lock',
    '*.lockfile',
    'package-lock.json',
    'npm-shrinkwrap.json',
    'packages.lock.json',
    'pnpm-lock.yaml',
    'go.sum',
    'go.work.sum',
    'Package.resolved',
    '.terraform.lock.hcl',
  ],
  'source-map': ['*.js.map', '*.mjs.map', '*.cjs.map', '*.ts.map', '*.css.map'],
  minified: ['*.min.js', '*.min.mjs', '*.min.css'],
  generated: [
    '__pycache__/',
    '.ipynb_checkpoints/',
    '*.tsbuildinfo',
    '*.generated.*',
    '*.pb.go',
    '*_pb2.py',
    '*_pb2_grpc.py',
    '*.g.dart',
    '*.Designer.cs',
  ],
};

/** Separate from `exclude`, so that a user who replaces that list does not let private keys in. */
export const KEY_FILE_PATTERNS: readonly string[] = [
  ...['rsa', 'dsa', 'ecdsa', 'ecdsa_sk', 'ed25519', 'ed25519_sk'].map((kind) => `id_${kind}`),
  ...['pem', 'key', 'ppk', 'p8', 'p12', 'pfx', 'jks', 'keystore'].map((extension) => `*.${extension}`),
];

export const DEFAULT_SKIP_RULES: SkipRules = {
  exclude: Object.values(DEFAULT_PATTERNS).flat(),
  detectGenerated: true,
};

export function reasonForPattern(pattern: string): SkipReason {
  if (KEY_FILE_PATTERNS.includes(pattern)) return 'key-file';
  const known = Object.entries(DEFAULT_PATTERNS).find(([, patterns]) => patterns.includes(pattern));
  return (known?.[0] as SkipReason | undefined) ?? 'excluded';
}

/** By the name of an entry that tools leave in the folders which they fill. */
const INSTALLED_FOLDERS: readonly { marker: string; folder?: string; reason: SkipReason; detail: string }[] =
  [
    { marker: 'pyvenv.cfg', reason: 'dependencies', detail: 'a virtual environment' },
    { marker: 'conda-meta', reason: 'dependencies', detail: 'a conda environment' },
    { marker: 'Manifest.lock', folder: 'Pods', reason: 'dependencies', detail: 'installed by CocoaPods' },
    { marker: 'modules.txt', folder: 'vendor', reason: 'dependencies', detail: 'vendored Go modules' },
    { marker: 'autoload.php', folder: 'vendor', reason: 'dependencies', detail: 'installed by Composer' },
    { marker: 'CACHEDIR.TAG', reason: 'generated', detail: 'a cache' },
  ];

/** Why a folder with these entries stays out, whatever its name. */
export function installedFolderSkip(
  name: string,
  entries: readonly { readonly name: string }[],
): { reason: SkipReason; detail: string } | undefined {
  const found = INSTALLED_FOLDERS.find(
    ({ marker, folder = name }) => folder === name && entries.some((entry) => entry.name === marker),
  );
  return found && { reason: found.reason, detail: found.detail };
}

export const OWN_IGNORE_FILE = '.contextfitignore';

/** Matches the URI of an ignore file. What precedes the match is the folder that the file applies to. */
export const IGNORE_FILE = /\/(\.gitignore|\.contextfitignore|\.git\/info\/exclude)$/;
