import { execFileSync } from 'node:child_process';
import { isUtf8 } from 'node:buffer';
import { lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';

export interface Text {
  path: string;
  text: string;
}

const SOURCE = /\.([jt]sx?|py|go|rs|java|c|rb|md|rst)$/;
const LINES_PER_FILE = 120;
const FILES_PER_FOLDER = 20;

/** The tracked files of the repositories that are text. */
export function textsOf(repositories: readonly string[]): Text[] {
  return repositories.flatMap((cwd) =>
    execFileSync('git', ['ls-files', '-z'], { cwd, encoding: 'utf8', maxBuffer: 1 << 28 })
      .split('\0')
      .filter((path) => path !== '' && lstatSync(join(cwd, path), { throwIfNoEntry: false })?.isFile())
      .flatMap((path) => {
        const bytes = readFileSync(join(cwd, path));
        return isUtf8(bytes) && !bytes.includes(0) ? { path, text: bytes.toString() } : [];
      }),
  );
}

/** Writes a git repository of `count` files, each a stretch of real source, and gives their paths. */
export function writeProject(folder: string, texts: readonly Text[], count: number) {
  const stretches = texts
    .filter(({ path }) => SOURCE.test(path))
    .flatMap(({ path, text }) => {
      const lines = text.split(/(?<=\n)/);
      return Array.from({ length: Math.floor(lines.length / LINES_PER_FILE) }, (_, index) => ({
        extension: extname(path),
        text: lines.slice(index * LINES_PER_FILE, (index + 1) * LINES_PER_FILE).join(''),
      }));
    });
  if (stretches.length === 0) throw new Error('The repositories hold no source to make a project of.');
  const paths = Array.from({ length: count }, (_, index) => {
    // A prime stride gives a small project the same mix as a large one.
    const { extension, text } = stretches[(index * 7919) % stretches.length];
    const group = Math.floor(index / FILES_PER_FOLDER);
    const path = join(
      folder,
      `package${Math.floor(group / 25)}/src/part${group % 25}/file${index}${extension}`,
    );
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${text}${index}\n`);
    return path;
  });
  execFileSync('git', ['init', '--quiet'], { cwd: folder });
  return paths;
}
