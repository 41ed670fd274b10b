import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../package.json';
import { ROOT } from '../scripts/paths';
import { declaredSettings } from './support/manifest';

const { commands, menus, keybindings } = manifest.contributes;
const declaredCommands = commands.map(({ command }) => command);
const reference = readFileSync(path.join(ROOT, 'docs/reference.md'), 'utf8');

/** The cells of each row of the tables under a heading. */
function rowsUnder(heading) {
  const section = reference.split(/^## /m).find((text) => text.startsWith(`${heading}\n`));
  return section
    .split('\n')
    .filter((line) => line.startsWith('|') && line.includes('`contextFit.'))
    .map((line) =>
      line
        .split('|')
        .map((cell) => cell.trim())
        .slice(1),
    );
}

test('the docs list every command of the manifest, by its title, and no other', () => {
  const documented = rowsUnder('Commands').map(([title, id]) => `${id} ${title}`);
  const declared = commands.map(({ command, title }) => `\`${command}\` ${title}`);
  expect(documented.toSorted()).toEqual(declared.toSorted());
});

test('the docs list every setting of the manifest, in its order, and no other', () => {
  const documented = rowsUnder('Settings').map(([key]) => key);
  expect(documented).toEqual(Object.keys(declaredSettings).map((key) => `\`${key}\``));
});

test('the docs give the true default of every setting whose default is a word or a whole number', () => {
  for (const [key, documented] of rowsUnder('Settings')) {
    const value = declaredSettings[key.slice(1, -1)].default;
    if (value === '' || value === null) expect(documented, key).toBe('unset');
    else if (/^[\w-]+$/.test(value)) expect(documented, key).toBe(`\`${value}\``);
  }
});

test('menus, keys and links name only declared commands and settings', () => {
  const text = JSON.stringify(manifest.contributes);
  const linked = Array.from(text.matchAll(/[cC]ommand:(contextFit\.\w+)/g), ([, id]) => id);
  const used = [...Object.values(menus).flat(), ...keybindings].map(({ command }) => command);
  expect(declaredCommands).toEqual(expect.arrayContaining([...linked, ...used]));
  const settings = Array.from(text.matchAll(/#(contextFit\.[\w.]+)#/g), ([, key]) => key);
  expect(Object.keys(declaredSettings)).toEqual(expect.arrayContaining(settings));
});

test('every link between the pages leads to a file, and to a heading in it', () => {
  const anchorsOf = (file) =>
    Array.from(readFileSync(file, 'utf8').matchAll(/^#+ (.+)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const pages = ['README.md', ...readdirSync(path.join(ROOT, 'docs')).map((name) => `docs/${name}`)];
  const links = pages.flatMap((page) =>
    Array.from(
      readFileSync(path.join(ROOT, page), 'utf8').matchAll(/\]\((?!\w+:)([^)\s]+)\)/g),
      ([, link]) => ({ page, link }),
    ),
  );
  const broken = links.filter(({ page, link }) => {
    const [name, anchor] = link.split('#');
    const file = name ? path.join(ROOT, page, '..', name) : path.join(ROOT, page);
    return !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(pages.length);
  expect(broken).toEqual([]);
});
