import { fit } from '../../engine/fit/fit';
import { toCounterTokens } from '../../engine/model/tokenizer';
import { type Item, itemOf } from '../../engine/text/item';
import type { Section } from '../../engine/text/sections/section';
import { symbolsNamed } from '../../engine/text/symbols';
import type { DefinitionHit } from '../../engine/tools/findDefinitions';
import { outlineFile, outlineFolder, outlineList } from '../../engine/tools/outline';
import { page, type PageLimits } from '../../engine/tools/page';
import { type Call, parseCall } from '../../engine/tools/parseCall';
import { locate, read } from '../../engine/tools/read';
import { search } from '../../engine/tools/search';
import { quoted, ToolInputError } from '../../engine/tools/toolInputError';
import { PackError } from '../platform/packError';
import {
  filesAt,
  type Place,
  placeOrGlob,
  type Scope,
  scopeOf,
  type ToolContext,
  type ToolRequest,
} from './accessScope';
import { diff } from './diff';
import { createTimeLimit } from './timeLimit';

const READ_BUDGET = 2_000;
const PACK_BUDGET = 8_000;

/** Runs one call of a model. Whatever the model can put right is a result, not an error. */
export async function runTool(request: ToolRequest, context: ToolContext): Promise<ToolResult> {
  try {
    const call = parseCall(request.call.name, request.call.input, request.offered);
    return { text: await answer(call, scopeOf(request, context)), isError: false };
  } catch (error) {
    if (error instanceof ToolInputError || (error instanceof PackError && error.kind === 'over-limit'))
      return { text: error.message, isError: true };
    throw error;
  }
}

async function answer(call: Call, scope: Scope): Promise<string> {
  const { runtime, request } = scope;
  const limits = limitsFor(call, scope);
  switch (call.name) {
    case 'search': {
      const files = await filesAt([await placeOrGlob(call.path, scope)], scope);
      const { heading, text } = await search(files, call, runtime, createTimeLimit());
      return page(text, call.offset, limits, heading);
    }
    case 'outline': {
      const { place, files, file } = await targetOf(call, scope);
      const text = file
        ? outlineFile(file, await sectionsOf(file, call.symbol, scope), call.symbol, limits)
        : place.glob === undefined
          ? outlineFolder(files, place.path, limits)
          : outlineList(files, limits);
      return page(text, call.offset, limits);
    }
    case 'read': {
      if (call.path === undefined && call.symbol === undefined)
        throw new ToolInputError('path or symbol is required.');
      const { place, file, elsewhere } = await targetOf(call, scope);
      if (!file) {
        const kind = place.glob === undefined ? 'folder' : 'glob';
        throw new ToolInputError(`${quoted(call.path ?? '')} is a ${kind}. Use outline for its files.`);
      }
      const sections = call.symbol === undefined ? [] : await sectionsOf(file, call.symbol, scope);
      return read(file, sections, call, limits, elsewhere);
    }
    case 'diff':
      return page(await diff(call, scope), call.offset, limits);
    case 'pack': {
      const { paths = [], task, budget = PACK_BUDGET } = call;
      const places: Place[] = [];
      for (const path of paths.length > 0 ? paths : ['.']) places.push(await placeOrGlob(path, scope));
      const named = new Set(places.map(({ path }) => path));
      const files = (await filesAt(places, scope)).map((file) =>
        itemOf(file.document, file.path, { ...file, picked: named.has(file.path) }),
      );
      const settings = { ...request.settings, task, budget, omitTask: true };
      const { text, problem } = await fit(files, settings, runtime);
      if (problem) throw new ToolInputError(problem.message);
      return page(text, call.offset, limits);
    }
  }
}

/** The files at `path`, and among them the one that it names, or else the one that defines `symbol`. */
async function targetOf(
  { path, symbol }: { path?: string; symbol?: string },
  scope: Scope,
): Promise<{ place: Place; files: Item[]; file?: Item; elsewhere?: DefinitionHit[] }> {
  const place = await placeOrGlob(path, scope);
  const files = await filesAt([place], scope);
  const file = files.find((candidate) => candidate.path === place.path);
  if (file || symbol === undefined) return { place, files, file };
  return { place, files, ...(await locate(symbol, files, scope.runtime.checkpoint)) };
}

/** By the grammar, unless only the line scan knows `symbol`, as it is the scan that `search` goes by. */
async function sectionsOf(
  file: Item,
  symbol: string | undefined,
  { runtime }: Scope,
): Promise<readonly Section[]> {
  const parsed = await file.document.parsedSections(runtime.parser);
  return symbol === undefined || symbolsNamed(file, parsed, symbol).length > 0
    ? parsed
    : file.document.sections;
}

function limitsFor(call: Call, { request: { caps, ceiling, settings }, runtime }: Scope): PageLimits {
  const { maxLines, maxCharacters } =
    call.name === 'read' || call.name === 'pack' ? { maxLines: Infinity, maxCharacters: Infinity } : caps;
  const budget = call.name === 'read' ? (call.budget ?? READ_BUDGET) : Infinity;
  return {
    maxLines,
    maxCharacters: Math.min(maxCharacters, ceiling.characters ?? Infinity),
    tokens: Math.max(1, toCounterTokens(Math.min(budget, ceiling.tokens), settings.tokenizer)),
    counter: runtime.counter,
  };
}

export interface ToolResult {
  readonly text: string;
  /** The text is one line on what was wrong with the call. */
  readonly isError: boolean;
}
