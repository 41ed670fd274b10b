import type { Span } from '../model/ranges';
import { definitionsOf } from '../text/definitions';
import type { Document } from '../text/document';
import type { Item } from '../text/item';
import { withoutMarkup } from '../text/sections/prose';
import type { Section } from '../text/sections/section';

/** The files that say what a project is and where it starts. */
export interface Introduction {
  readonly readme?: Item;
  readonly manifest?: Item;
  /** A page on the architecture. */
  readonly design?: Item;
  readonly entryPoints: readonly Item[];
}

const README = /(?:^|\/)readme(?:\.\w+)?$/i;
const DESIGN = /(?:^|\/)(?:architecture|design|internals)\.\w+$/i;
const ENTRY_POINT = /(?:^|\/)(?:main|__main__|index|lib|__init__|doc|cli|Main|Program)\.\w+$/;
const MAX_ENTRY_POINTS = 2;

/** `sources` are in order of centrality. */
export function introductionOf(files: readonly Item[], sources: readonly Item[]): Introduction {
  const guides = files.filter(({ role }) => role === 'guide');
  const designs = files.filter(
    ({ role, depth, path }) => role === 'prose' && depth <= 3 && DESIGN.test(path),
  );
  return {
    readme: readmeOf(guides),
    manifest: manifestOf(guides, sources[0]),
    design: shallowestFirst(designs)[0],
    entryPoints: entryPointsOf(sources),
  };
}

export function readmeOf(files: readonly Item[]): Item | undefined {
  return shallowestFirst(files.filter(({ role, path }) => role === 'guide' && README.test(path)))[0];
}

/** A Gemfile or a package.json beside other source mostly serves the project's tools. */
function manifestOf(guides: readonly Item[], central: Item | undefined): Item | undefined {
  const isForTools = ({ path }: Item): number =>
    Number(
      /gemfile$/i.test(path)
        ? !central?.path.endsWith('.rb')
        : path.endsWith('package.json') && central?.document.language.syntax?.family !== 'script',
    );
  const manifests = guides.filter(({ path }) => !README.test(path));
  return shallowestFirst(manifests.sort((a, b) => isForTools(a) - isForTools(b)))[0];
}

/** The functions with which a program starts. */
export function mainFunctionsOf(document: Document): Span[] {
  return document
    .derived(definitionsOf)
    .flatMap(({ name, section }) => (/^(?:(?:try_|real_)?main|run|cli)$/i.test(name) ? section : []));
}

/** The first word of the README's title. */
export function projectNameOf(files: readonly Item[]): string[] {
  const title = readmeOf(files)?.document.sections.find(({ kind }) => kind === 'heading')?.name ?? '';
  const visibleTitle = withoutMarkup(title).toLowerCase();
  return visibleTitle.match(/[\p{L}\p{N}_]+/gu)?.slice(0, 1) ?? [];
}

/** The shallowest of those that lie beside or above the most central files. */
function entryPointsOf(sources: readonly Item[]): Item[] {
  const central = sources.slice(0, 5);
  const candidates = sources.filter(({ path, isEmptyOrLicence }) => {
    if (isEmptyOrLicence || !ENTRY_POINT.test(path)) return false;
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    return /(?:^|\/)main\.\w+$/i.test(path) || central.some((file) => file.path.startsWith(folder));
  });
  const sorted = shallowestFirst(candidates);
  return sorted.filter(({ depth }) => depth === sorted[0]?.depth).slice(0, MAX_ENTRY_POINTS);
}

function shallowestFirst(files: readonly Item[]): Item[] {
  return files.toSorted((a, b) => a.depth - b.depth);
}

/** Sections of a README that say nothing of what the project is. */
const ASIDE =
  /\b(?:sponsor|donat|licen[cs]e|contribut|install|conduct|contents|support|backers|authors?\b|credits|thanks|acknowledg|changelog|communi|migrat|requirement|prerequisite|security|benchmark|stay in touch|questions|issues)/i;

/** A page's paragraphs and examples from its start, without logos, badges, lists of links and asides. */
export function* openingOf(document: Document, sections = document.sections): Generator<Span> {
  for (const section of sections) {
    if (section.kind === 'heading') {
      const isTitle = section === document.sections.find(({ kind }) => kind === 'heading');
      if (isTitle || !ASIDE.test(section.name ?? '')) yield* openingOf(document, section.children);
    } else if (section.kind === 'fence' || isMostlyWords(document, section)) {
      yield section;
    }
  }
}

function isMostlyWords(document: Document, { start, end }: Section): boolean {
  const text = document.slice(start, end);
  return withoutMarkup(text).replace(/\s+/g, ' ').length > text.replace(/\s+/g, ' ').length * 0.45;
}
