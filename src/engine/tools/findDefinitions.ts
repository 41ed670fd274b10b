import type { FileRole } from '../languages/roles';
import { label } from '../map/symbolList';
import { append } from '../model/multimap';
import type { Item } from '../text/item';
import type { Section } from '../text/sections/section';
import { symbolsNamed } from '../text/symbols';
import type { Hit } from './matchingLines';

/** The line that names a definition or a heading. */
export interface DefinitionHit extends Hit {
  readonly section: Section;
}

const SYMBOL = /^(?:[\p{L}_$][\p{L}\p{N}_$]*(?:\.|::|#))*([\p{L}_$][\p{L}\p{N}_$]*)$/u;
/** What may stand before a name that is being defined: modifiers, a type, a Go receiver, or a heading's mark. */
const BEFORE_DEFINITION = /^(?:func \([^)]*\)|\s*pub\([^)]*\)|\s*\(def)?[^=("']*$/;
const STATEMENT = /^\s*(?:import|from|return|raise|throw|if|for|while|await|assert|with|use)\s/;
const ROLE_ORDER: Readonly<Record<FileRole, number>> = { source: 0, other: 1, test: 2, guide: 3, prose: 3 };

/** The last name of `name` or `Owner.name`. Undefined for any other text. */
export function ownNameOf(symbol: string): string | undefined {
  return SYMBOL.exec(symbol)?.[1];
}

/** The project's own code first, and documents last. */
export function byRole(a: Item, b: Item): number {
  return ROLE_ORDER[a.role] - ROLE_ORDER[b.role];
}

/** Those of `hits`, the lines that have the symbol's own name, that define it. The likeliest to be meant come first. */
export function findDefinitions(symbol: string, hits: readonly Hit[]): DefinitionHit[] {
  // Finding a file's sections is slow, and most files only use the name.
  const candidates = new Map<Item, Hit[]>();
  for (const hit of hits) if (mayDefine(hit)) append(candidates, hit.file, hit);
  const found = [...candidates].flatMap(([file, lines]) =>
    symbolsNamed(file, file.document.sections, symbol).flatMap((section) => {
      const { start, end } = section.header ?? section;
      const hit = lines.find(({ line }) => start <= line && line < end);
      return hit ? { ...hit, section } : [];
    }),
  );
  const isHeading = ({ section }: DefinitionHit): number => Number(section.kind === 'heading');
  const size = ({ section }: DefinitionHit): number => section.end - section.start;
  return found.sort((a, b) => isHeading(a) - isHeading(b) || byRole(a.file, b.file) || size(b) - size(a));
}

/** The definitions around a line, as `Class.method`; '' if there is none. `section` itself is not named. */
export function ownerOf({ file, line, section: own }: Hit & { readonly section?: Section }): string {
  const names: string[] = [];
  const around = (sections: readonly Section[]): Section | undefined =>
    sections.find(({ start, end }) => start <= line && line < end);
  for (let at = around(file.document.sections); at && at !== own; at = around(at.children))
    if (at.kind === 'definition' && at.name) names.push(label(at.name));
  return names.join('.');
}

function mayDefine({ file, line, column }: Hit): boolean {
  const text = file.document.line(line);
  const before = text.slice(0, column);
  const isMemberAccess = before.endsWith('.') && !/\b(?:def|function) |=>|\bfunction\b/.test(text);
  return !isMemberAccess && BEFORE_DEFINITION.test(before) && !STATEMENT.test(before);
}
