// Some frames give a file's place in its package, and not on the disk. The workspace's own files say which is which.
import { citationsIn, hasExtension } from './citations';
import type { NamedFile } from './pathIndex';

interface Packaging {
  /** Splits a frame's path into a package and a path within it. */
  readonly frame: RegExp;
  /** The name of the files that may declare the package, and the declaration in them. */
  readonly declaredIn: (inner: string) => string;
  readonly declaration: RegExp;
  /** From the folder of the declaration to the package's files. */
  readonly folder: string;
}

const PACKAGINGS: readonly Packaging[] = [
  {
    frame: /^package:(\w+)\/(.+)/,
    declaredIn: () => 'pubspec.yaml',
    declaration: /^name: *["']?(\w+)/m,
    folder: 'lib/',
  },
  {
    frame: /^(?:.*\/pkg\/mod\/)?(.+)@v\d[^/]*\/(.+\.go)$/,
    declaredIn: () => 'go.mod',
    declaration: /^module +"?([^\s"]+)/m,
    folder: '',
  },
  // These languages need no folder for each part of a package's name.
  {
    frame: /^([\w/]+)\/(\w+\.(?:kt|scala|groovy))$/,
    declaredIn: (name) => name,
    declaration: /^package +([\w.]+)/m,
    folder: '',
  },
];

const MAX_FRAMES = 1_000;

/** By the path that a frame of `text` has, the file that it means. */
export async function packagedPaths(
  text: string,
  files: readonly NamedFile[],
  read: (file: NamedFile) => Promise<string | undefined>,
): Promise<Map<string, NamedFile>> {
  const found = new Map<string, NamedFile>();
  const paths = new Set(citationsIn(text, hasExtension, MAX_FRAMES).map(({ path }) => path));
  const texts = new Map<NamedFile, string | undefined>();
  for (const path of paths) {
    for (const { frame, declaredIn, declaration, folder } of PACKAGINGS) {
      const [, name, inner = ''] = frame.exec(path) ?? [];
      if (!name) continue;
      const declarerName = declaredIn(inner);
      for (const declarer of files.filter((file) => `/${file.path}`.endsWith(`/${declarerName}`))) {
        if (!texts.has(declarer)) texts.set(declarer, await read(declarer));
        const declared = declaration.exec(texts.get(declarer) ?? '')?.[1];
        if (declared?.replaceAll('.', '/') !== name.replaceAll('.', '/')) continue;
        const wanted = declarer.path.slice(0, -declarerName.length) + folder + inner;
        const file = files.find((other) => other.path === wanted);
        if (file) found.set(path, file);
      }
    }
  }
  return found;
}
