import type { Format } from '../model/options';
import { Document } from '../text/document';
import type { Item } from '../text/item';

export type BlockName = 'part' | 'instructions' | 'task' | 'map';

/** The text around a body. */
export interface Wrapper {
  readonly open: string;
  readonly close: string;
}

/** How a format sets parts off, so that no text or name can close its block or pass for another. */
export interface Layout {
  part(name: BlockName, body: string): string;
  file(item: Item): Wrapper;
}

/** Opens the map of a pack that may have nothing else to be known by. */
export const MAP_ONLY_LEGEND = 'Files with no block below are only outlined, with the lines of each symbol.';

/** `documents` need only be those for which `hasFileTag` holds. */
export function layoutFor(
  format: Format,
  documents: readonly Document[],
  prompts: readonly string[],
): Layout {
  if (format !== 'xml') return MARKDOWN_LAYOUT;
  const inDocuments = documents.flatMap((document) => document.derived(fileTagsIn));
  return xmlLayout(new Set([...inDocuments, ...prompts.flatMap((text) => fileTagsIn({ text }))]));
}

export function wrap({ open, close }: Wrapper, body: string): string {
  return open + body + (body === '' || body.endsWith('\n') ? '' : '\n') + close;
}

/** Whether a text is one of our packs, or a part of one. */
export function isPack(text: string): boolean {
  if (/^(<part>|# Part\n)\nPart \d+ of \d+[.,] /.test(text)) return true;
  if (/^<(instructions|task|map)(-\d+)?>\n/.test(text)) {
    return /^<\/map>\n\n<file(-\d+)? path="/m.test(text) || text.includes(`<map>\n${MAP_ONLY_LEGEND}`);
  }
  if (!/^# (Instructions|Task|Map)\n\n/.test(text) || !/^# Map\n\n```/m.test(text)) return false;
  return text.includes('```\n\n## `') || text.includes(`\`\n${MAP_ONLY_LEGEND}`);
}

/** A name as one line of plain text: itself if it can be, else a JSON string. */
export function safeName(name: string): string {
  if (!/[\p{Cc}\p{Zl}\p{Zp}<]|^["\s]|\s$/u.test(name)) return name;
  return JSON.stringify(name).replace(
    /[\p{Cc}\p{Zl}\p{Zp}<]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function xmlLayout(usedTags: ReadonlySet<string>): Layout {
  // One tag for the whole pack: with one per file, a lookalike in this file could pass for that one's.
  const fileTag = unusedTag('file', usedTags);
  return {
    part(name, body) {
      const closing = body.match(new RegExp(`(?<=</)${name}(-\\d+)?`, 'g')) ?? [];
      const tag = unusedTag(name, new Set(closing));
      return wrap({ open: `<${tag}>\n`, close: `</${tag}>\n\n` }, body);
    },
    file: ({ path }) => ({
      open: `<${fileTag} path="${escapeAttribute(path)}">\n`,
      close: `</${fileTag}>\n\n`,
    }),
  };
}

export function hasFileTag(text: string): boolean {
  return fileTagsIn({ text }).length > 0;
}

function fileTagsIn({ text }: Pick<Document, 'text'>): string[] {
  if (!text.includes('</file') && !text.includes('<file')) return [];
  const tags = text.matchAll(/<\/(file(?:-\d+)?)(?![\w-])|<(file(?:-\d+)?)\s+path/g);
  return [...new Set(Array.from(tags, (match) => match[1] ?? match[2] ?? ''))];
}

function unusedTag(name: string, used: ReadonlySet<string>): string {
  let tag = name;
  for (let suffix = 1; used.has(tag); suffix++) tag = `${name}-${suffix}`;
  return tag;
}

/** A lone `&` stays as it is, because a model has to be able to name the file. */
function escapeAttribute(value: string): string {
  return value.replace(
    /&(?=#?\w+;)|["<>\p{Cc}\p{Zl}\p{Zp}]/gu,
    (character) => `&#${character.charCodeAt(0)};`,
  );
}

const HEADINGS: Record<BlockName, string> = {
  part: 'Part',
  instructions: 'Instructions',
  task: 'Task',
  map: 'Map',
};

const MARKDOWN_LAYOUT: Layout = {
  part(name, body) {
    const heading = `# ${HEADINGS[name]}\n\n`;
    const couldPassForStructure = /^ {0,3}(#|```|~~~|<|[-=]+\s*$)/m.test(body);
    if (name !== 'map' && !couldPassForStructure) return wrap({ open: heading, close: '\n' }, body);
    const fence = codeFence({ text: body });
    return wrap({ open: `${heading}${fence}\n`, close: `${fence}\n\n` }, body);
  },
  file({ path, document }) {
    const fence = document.derived(codeFence);
    const language = /\.([a-z\d]{1,10})$/i.exec(path)?.[1]?.toLowerCase() ?? '';
    return { open: `## ${codeSpan(safeName(path))}\n\n${fence}${language}\n`, close: `${fence}\n\n` };
  },
};

export function codeFence({ text }: Pick<Document, 'text'>): string {
  return '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
}

function codeSpan(text: string): string {
  const run = longestBacktickRun(text);
  const ticks = '`'.repeat(run + 1);
  return run === 0 ? ticks + text + ticks : `${ticks} ${text} ${ticks}`;
}

function longestBacktickRun(text: string): number {
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return longest;
}
