import { fit } from '../../src/engine/fit/fit';
import type { EngineRuntime } from '../../src/engine/fit/runtime';
import { DEFAULT_SETTINGS, type FitSettings, type Format } from '../../src/engine/model/options';
import type { DocumentKind } from '../../src/engine/text/document';
import { type Item, type ItemChoices, itemOf } from '../../src/engine/text/item';
import { createDocument } from '../../src/node/documents/fileContent';
import { counterFor } from './counters';

export const O200K = { encoding: 'o200k_base', factor: 1, exact: true } as const;

export function item(
  path: string,
  text: string,
  { kind, ...choices }: ItemChoices & { kind?: DocumentKind } = {},
): Item {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return itemOf(
    createDocument({ uri: `file:///project/${encodeURI(path)}`, name, text, kind }),
    path,
    choices,
  );
}

/** Exactly `tokens` tokens in o200k, ten to a line. */
export function textOfTokens(tokens: number): string {
  return 'one two three four five six seven eight nine\n'.repeat(tokens / 10);
}

export function settingsWith(settings: Partial<FitSettings>): FitSettings {
  return { ...DEFAULT_SETTINGS, tokenizer: O200K, budget: 100_000, ...settings };
}

export async function pack(
  items: readonly Item[],
  settings: Partial<FitSettings> = {},
  runtime: Partial<EngineRuntime> = {},
) {
  const full = settingsWith(settings);
  return fit(items, full, { counter: counterFor(full.tokenizer.encoding), ...runtime });
}

/** Reads a pack's files back as a reader who knows only the format would: body by path, in order. */
export function blocksOf(text: string, format: Format = 'xml'): Map<string, string> {
  return new Map(format === 'xml' ? xmlBlocks(text) : markdownBlocks(text));
}

/** The map with its wrapper. */
export function mapOf(text: string, format: Format = 'xml'): string {
  const pattern = format === 'xml' ? /^<map>\n[^]*?^<\/map>\n/m : /^# Map\n\n(`{3,})\n[^]*?^\1\n/m;
  return pattern.exec(text)?.[0] ?? '';
}

function afterMap(text: string, format: Format): string {
  const map = mapOf(text, format);
  return text.slice(text.indexOf(map) + map.length);
}

function xmlBlocks(text: string): [string, string][] {
  const blocks = afterMap(text, 'xml').matchAll(/\n<(file(?:-\d+)?) path="([^"\n]*)">\n([^]*?)<\/\1>\n/gy);
  return Array.from(blocks, ([, , path, body]) => [
    path.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(Number(code))),
    body,
  ]);
}

function markdownBlocks(text: string): [string, string][] {
  const pattern = /\n## (`+)([^\n]*)\1\n\n(`{3,})\w*\n([^]*?)(?<=\n) {0,3}\3`*\n/gy;
  return Array.from(afterMap(text, 'markdown').matchAll(pattern), ([, ticks, span, , body]) => {
    const name = ticks.length > 1 ? span.slice(1, -1) : span;
    return [name.startsWith('"') ? JSON.parse(name) : name, body];
  });
}
