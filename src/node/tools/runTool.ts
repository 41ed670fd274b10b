import { fit } from '../../engine/fit/fit';
import { toCounterTokens } from '../../engine/model/tokenizer';
import { itemOf } from '../../engine/text/item';
import { outlineFile, outlineFolder } from '../../engine/tools/outline';
import { page, type PageLimits } from '../../engine/tools/page';
import { type Call, parseCall } from '../../engine/tools/parseCall';
import { read } from '../../engine/tools/read';
import { search } from '../../engine/tools/search';
import { quoted, ToolInputError } from '../../engine/tools/toolInputError';
import { PackError } from '../platform/packError';
import { filesAt, placeOf, type Scope, scopeOf, type ToolContext, type ToolRequest } from './accessScope';
import { diff } from './diff';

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
      const files = await filesAt([placeOf(call.path, scope)], scope);
      return page(await search(files, call.query, runtime), call.offset, limits);
    }
    case 'outline': {
      const place = placeOf(call.path, scope);
      const files = await filesAt([place], scope);
      const file = files.find(({ path }) => path === place.path);
      const text = file
        ? outlineFile(file, await file.document.parsedSections(runtime.parser))
        : outlineFolder(files, place.path);
      return page(text, call.offset, limits);
    }
    case 'read': {
      const place = placeOf(call.path, scope);
      const file = (await filesAt([place], scope)).find(({ path }) => path === place.path);
      if (!file) throw new ToolInputError(`${quoted(call.path)} is a folder. Use outline for its files.`);
      const sections = call.symbol === undefined ? [] : await file.document.parsedSections(runtime.parser);
      return read(file, sections, call, limits);
    }
    case 'diff':
      return page(await diff(call, scope), call.offset, limits);
    case 'pack': {
      const { paths = [], task, budget = PACK_BUDGET } = call;
      const places = (paths.length > 0 ? paths : ['.']).map((path) => placeOf(path, scope));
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
