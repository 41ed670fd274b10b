import type { TextItem } from '../engine/input/item';
import { filesInOrder, folderTree } from '../engine/map/folderTree';
import { describeFile } from '../engine/pack/fileReport';
import { fit, type Fit } from '../engine/pack/fit';
import type { Tools } from '../engine/pack/job';
import type { CountedFile, Problem, SkippedFile } from '../engine/pack/report';
import { suggestFiles } from '../engine/rank/suggest';
import type { Tokenizer } from '../engine/tokens/counter';
import { toolsFor } from './engineTools';
import type { FileSystem } from './fileSystem';
import { Gatherer, type Gathered } from './gatherer';
import { LIMITS, OverLimit, type Limits } from './limits';
import type {
  Comparison,
  FileChange,
  FileText,
  Input,
  Overview,
  Packed,
  Packer,
  PackRequest,
  RunOptions,
  Suggestions,
  ToolRequest,
  ToolResult,
} from './request';
import { loadCounter } from './vocabulary';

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
  readonly tools: Tools;
  /** Grows while the tools are used. */
  readonly notices: readonly string[];
}

interface Run {
  readonly items: readonly TextItem[];
  readonly fitted: Fit;
  readonly overview: Overview;
}

/** Runs the pipeline in the current thread: the worker's in the editor, the main one on the command line. */
export class LocalPacker implements Packer {
  private readonly gatherer: Gatherer;
  private readonly toolGatherer: Gatherer;

  constructor(private readonly options: LocalPackerOptions) {
    this.gatherer = new Gatherer(options.fileSystem, options.limits ?? LIMITS);
    this.toolGatherer = new Gatherer(options.fileSystem, options.limits ?? LIMITS);
  }

  async overview(request: PackRequest, options: RunOptions = {}): Promise<Overview> {
    const { overview } = await this.run(request, false, options);
    const { files, skipped } = overview.report;
    this.gatherer.keepOnly(request.selection, [...files, ...skipped, ...overview.unticked]);
    return overview;
  }

  async pack(request: PackRequest, options: RunOptions = {}): Promise<Packed> {
    const { overview, fitted } = await this.run(request, true, options);
    return { ...overview, text: fitted.text };
  }

  async compare(request: PackRequest, uri: string): Promise<Comparison | undefined> {
    const { items, fitted } = await this.run(request, false, {});
    const item = items.find((candidate) => candidate.uri === uri);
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
    const { runTool } = await import('./tools/runTool');
    return runTool(request, { gatherer: this.toolGatherer, fileSystem, tools, signal });
  }

  notify(changes: readonly FileChange[]): void {
    this.gatherer.notify(changes);
  }

  /** Reads and counts the selection without fitting it. */
  async count(input: Input, tokenizer: Tokenizer, options: RunOptions = {}): Promise<Counted> {
    const counter = loadCounter(`${this.options.assets}/vocab`, tokenizer.encoding);
    const { items, skipped } = await this.gatherer.gather(input, { ...options, counter, fresh: true });
    const files = filesInOrder(folderTree(items)).map((file) => describeFile(file, tokenizer, counter));
    return { files, skipped };
  }

  private async run(request: PackRequest, fresh: boolean, options: RunOptions): Promise<Run> {
    const { settings } = request;
    const { items, skipped, unticked, refusal, tools, notices } = await this.prepare(request, fresh, options);
    const fitted = await fit(items, settings, tools);
    const { tokens, files, problem } = fitted;
    const report = { budget: settings.budget, tokens, exact: settings.tokenizer.exact, files, skipped };
    return { items, fitted, overview: { report, unticked, problem: refusal ?? problem, notices } };
  }

  private async prepare(request: PackRequest, fresh: boolean, options: RunOptions): Promise<Prepared> {
    const notices: string[] = [];
    const onNotice = (notice: string): void => void notices.push(notice);
    const tools = toolsFor(request, { ...options, assets: this.options.assets, onNotice });
    try {
      const gathered = await this.gatherer.gather(request, { ...options, counter: tools.counter, fresh });
      return { ...gathered, tools, notices };
    } catch (error) {
      if (!(error instanceof OverLimit)) throw error;
      const refusal: Problem = { kind: 'over-limit', message: error.message };
      return { items: [], skipped: [], unticked: [], refusal, tools, notices };
    }
  }
}
