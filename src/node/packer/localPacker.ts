import { resolve } from 'node:path';
import { describeFile } from '../../engine/fit/fileReport';
import { fit, type Fit } from '../../engine/fit/fit';
import type { Tools } from '../../engine/fit/fitContext';
import { split } from '../../engine/fit/split';
import { suggestFiles } from '../../engine/fit/suggest';
import { filesInOrder, folderTree } from '../../engine/map/folderTree';
import { sum } from '../../engine/model/numbers';
import type { FitSettings } from '../../engine/model/options';
import type { CountedFile, Problem, Report, SkippedFile } from '../../engine/model/report';
import { type Counter, type Tokenizer, toModelTokens } from '../../engine/model/tokenizer';
import type { Ranker } from '../../engine/rank/passage';
import { pickedUris } from '../../engine/selection/picks';
import { tokensOf } from '../../engine/text/lines';
import { parserFrom } from '../documents/parser';
import type { EmbeddingsEndpoint } from '../embeddings/similarities';
import type { FileChange, FileSystem } from '../platform/fileSystem';
import { LIMITS, type Limits } from '../platform/limits';
import { Refusal } from '../platform/packError';
import { loadCounter } from '../platform/vocabulary';
import { paceFor, type RunOptions } from '../platform/yieldToEventLoop';
import { instructionsOf } from '../prompts/instructions';
import { findFiles, type FoundFile, wholeFolders } from '../sources/files/findFiles';
import type { Roster } from '../sources/resolvedSelection';
import { type Gathered, Gatherer } from '../sources/selectionLoader';
import type { Input } from '../sources/source';
import type { ToolResult } from '../tools/runTool';
import type { ToolRequest } from '../tools/scope';
import type {
  Comparison,
  FileText,
  FindRequest,
  Overview,
  Packed,
  Packer,
  PackRequest,
  Parts,
  PendingFile,
  Suggestions,
} from './packer';

export interface LocalPackerOptions {
  readonly fileSystem: FileSystem;
  /** The folder of files that ship with the product, such as the vocabularies. */
  readonly assets: string;
  readonly limits?: Limits;
}

export interface Counted {
  readonly files: readonly CountedFile[];
  readonly skipped: readonly SkippedFile[];
}

interface Prepared extends Gathered {
  readonly refusal?: Problem;
  readonly settings: FitSettings;
  readonly tools: Tools;
  /** Grows while the tools are used. */
  readonly notices: readonly string[];
}

interface Run {
  readonly gathered: Gathered;
  readonly fitted: Fit;
  readonly overview: Overview;
}

/** Runs the pipeline in the current thread: the worker's in the editor, the main one on the command line. */
export class LocalPacker implements Packer {
  private readonly gatherer: Gatherer;
  private readonly toolGatherer: Gatherer;

  constructor(private readonly options: LocalPackerOptions) {
    const { fileSystem, assets, limits = LIMITS } = options;
    const gatherer = (): Gatherer => new Gatherer(fileSystem, limits, resolve(assets, 'counting.js'));
    this.gatherer = gatherer();
    this.toolGatherer = gatherer();
  }

  async overview(request: PackRequest, options: RunOptions = {}): Promise<Overview> {
    const { overview, gathered } = await this.run(request, false, options);
    this.gatherer.keepOnly(gathered);
    return overview;
  }

  async soFar(request: PackRequest, { signal }: RunOptions = {}): Promise<Overview> {
    const counter = loadCounter(this.options.assets, request.settings.tokenizer.encoding);
    return overviewSoFar(await this.gatherer.roster(request, signal), request.settings, counter);
  }

  async pack(request: PackRequest, options: RunOptions = {}): Promise<Packed> {
    const { overview, fitted } = await this.run(request, true, options);
    return { ...overview, text: fitted.text };
  }

  async split(request: PackRequest, options: RunOptions = {}): Promise<Parts> {
    const prepared = await this.prepare(request, true, options);
    const { parts, files, problem } = await split(prepared.items, prepared.settings, prepared.tools);
    const tokens = sum(parts.map((part) => part.tokens));
    return { parts, report: reportOf(prepared, { tokens, files }), problem: prepared.refusal ?? problem };
  }

  async find(request: FindRequest, { signal }: RunOptions = {}): Promise<FoundFile[]> {
    const { query, selection } = request;
    const { files, linksNotFollowed } = await this.toolGatherer.list(request, signal);
    const found = findFiles(files, query);
    if (!('globs' in query)) return found;
    const { mostFiles = Infinity, picked = [] } = query;
    if (found.length <= mostFiles) return found;
    const matched = new Set(found);
    const others = files.filter((file) => !matched.has(file)).map(({ uri }) => uri);
    return wholeFolders(
      found,
      [...others, ...linksNotFollowed, ...pickedUris(selection), ...picked],
      mostFiles,
    );
  }

  async compare(request: PackRequest, uri: string): Promise<Comparison | undefined> {
    const { gathered, fitted } = await this.run(request, false, {});
    const item = gathered.items.find((candidate) => candidate.uri === uri);
    return item && { original: item.source.text, kept: fitted.keptText(item) };
  }

  async read(request: PackRequest): Promise<FileText[]> {
    const { items } = await this.prepare(request, true, {});
    return items.map(({ path, source }) => ({ path, text: source.text }));
  }

  async suggest(request: PackRequest, options: RunOptions = {}): Promise<Suggestions> {
    const { task = '', tokenizer } = request.settings;
    const { items, refusal, tools, notices } = await this.prepare(request, true, options);
    const files = await suggestFiles(filesInOrder(folderTree(items)), { task, tokenizer }, tools);
    return { files, problem: refusal, notices };
  }

  async runTool(request: ToolRequest, { signal }: RunOptions = {}): Promise<ToolResult> {
    const { fileSystem, assets } = this.options;
    const tools = toolsFor(request, { signal, assets, onNotice: () => undefined });
    const { runTool } = await import('../tools/runTool');
    return runTool(request, { gatherer: this.toolGatherer, fileSystem, tools, signal });
  }

  notify(changes: readonly FileChange[]): void {
    this.gatherer.notify(changes);
  }

  /** Reads and counts the selection without fitting it. */
  async count(input: Input, tokenizer: Tokenizer, options: RunOptions = {}): Promise<Counted> {
    const counter = loadCounter(this.options.assets, tokenizer.encoding);
    const { items, skipped } = await this.gatherer.gather(input, { ...options, counter, fresh: true });
    const files = filesInOrder(folderTree(items)).map((file) => describeFile(file, tokenizer, counter));
    return { files, skipped };
  }

  private async run(request: PackRequest, fresh: boolean, options: RunOptions): Promise<Run> {
    const prepared = await this.prepare(request, fresh, options);
    const { items, unticked, refusal, notices } = prepared;
    const fitted = await fit(items, prepared.settings, prepared.tools);
    const report = reportOf(prepared, fitted);
    return {
      gathered: prepared,
      fitted,
      overview: { report, unticked, problem: refusal ?? fitted.problem, notices },
    };
  }

  private async prepare(request: PackRequest, fresh: boolean, options: RunOptions): Promise<Prepared> {
    const notices: string[] = [];
    const onNotice = (notice: string): void => void notices.push(notice);
    const tools = toolsFor(request, { ...options, assets: this.options.assets, onNotice });
    const { settings } = request;
    try {
      const instructions = await instructionsOf(request, this.options.fileSystem);
      const gathered = await this.gatherer.gather(request, { ...options, counter: tools.counter, fresh });
      return { ...gathered, settings: { ...settings, instructions }, tools, notices };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const refusal: Problem = { kind: error.kind, message: error.message };
      return { items: [], skipped: [], unticked: [], picks: [], settings, refusal, tools, notices };
    }
  }
}

function reportOf(
  { settings, skipped }: Prepared,
  { tokens, files }: Pick<Report, 'tokens' | 'files'>,
): Report {
  return { budget: settings.budget, tokens, exact: settings.tokenizer.exact, files, skipped };
}

/** A roster as the views show it, with the tokens of the files that have been read. */
export function overviewSoFar(
  roster: Roster,
  { budget, tokenizer }: FitSettings,
  counter: Counter,
): Overview {
  const pending: PendingFile[] = [];
  const skipped = [...roster.skipped];
  for (const file of roster.wanted) {
    const row = file.last?.row;
    if (row && 'reason' in row) skipped.push(row);
    else {
      const tokens = row && toModelTokens(tokensOf(row.source, counter), tokenizer);
      pending.push({ tokens, ...roster.rowOf(file) });
    }
  }
  const report = { budget, tokens: 0, exact: tokenizer.exact, files: [], skipped };
  return { report, unticked: roster.unticked, pending };
}

export interface ToolOptions extends RunOptions {
  /** The folder of files that ship with the product, such as the vocabularies. */
  readonly assets: string;
  /** Hears of what did not work as asked, without stopping the pack. */
  readonly onNotice: (notice: string) => void;
}

/** What the engine borrows for one request. */
export function toolsFor(
  { settings, embeddings }: Pick<ToolRequest, 'settings'> & Pick<PackRequest, 'embeddings'>,
  options: ToolOptions,
): Tools {
  const { assets, signal } = options;
  return {
    counter: loadCounter(assets, settings.tokenizer.encoding),
    ranker: embeddings && lazyRanker(embeddings, options),
    parser: parserFrom(`${assets}/syntax`),
    pause: paceFor(signal),
  };
}

function lazyRanker(endpoint: EmbeddingsEndpoint, options: ToolOptions): Ranker {
  return async (...args) =>
    (await import('../embeddings/ranker')).rankerWithEmbeddings(endpoint, options)(...args);
}
