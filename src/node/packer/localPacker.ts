import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { RequestedFiles } from '../../engine/citations/requestedFiles';
import { countedFileOf } from '../../engine/fit/fileReport';
import { fit, type FitResult } from '../../engine/fit/fit';
import { FitCache } from '../../engine/fit/fitCache';
import type { EngineRuntime } from '../../engine/fit/runtime';
import { split } from '../../engine/fit/split';
import { suggestFiles } from '../../engine/fit/suggest';
import { filesInOrder, folderTree } from '../../engine/map/folderTree';
import { once } from '../../engine/model/memoize';
import { sum } from '../../engine/model/numbers';
import type { FitSettings } from '../../engine/model/options';
import { asksForLineNumbers } from '../../engine/model/prompts';
import type { Problem, Report } from '../../engine/model/report';
import { type Tokenizer, toModelTokens } from '../../engine/model/tokenizer';
import { relatedCode } from '../../engine/related/relatedCode';
import { isLeftOut } from '../../engine/selection/accessScope';
import { add, EMPTY_SELECTION, type Selection } from '../../engine/selection/selection';
import { chatPack } from '../../engine/sent/chatPack';
import { followUp, sentPack } from '../../engine/sent/followUp';
import { secretSourcesOf } from '../../engine/sent/record';
import type { Item } from '../../engine/text/item';
import { SummaryCache } from '../documents/cache/summaryCache';
import type { embed } from '../../providers/embeddings';
import { DocumentStore } from '../documents/documentStore';
import { Extractor } from '../documents/extract/extractor';
import { secretKindsIn } from '../documents/fileContent';
import { parserFrom } from '../documents/parser';
import type { EditPlan, EditRequest } from '../edits/planEdits';
import type { EmbeddingsEndpoint, EmbeddingsReranker } from '../embeddings/reranker';
import { cacheFolder } from '../platform/cacheFolder';
import { exists, type FileChange, type FileSystem } from '../platform/fileSystem';
import { LIMITS, type Limits } from '../platform/limits';
import { PackError } from '../platform/packError';
import { loadCounter } from '../platform/vocabulary';
import { createCheckpoint, type RunOptions } from '../platform/yieldToEventLoop';
import { instructionsOf } from '../prompts/prompts';
import { FileLoader } from '../sources/files/fileLoader';
import {
  type AnswerQuery,
  type FileQuery,
  findInSelection,
  findRequested,
  type FoundFile,
} from '../sources/files/findFiles';
import type { Handover } from '../sources/files/handover';
import { addDiff } from '../sources/git/gitDiff';
import { OtherFiles } from '../sources/otherFiles';
import { SelectionLoader } from '../sources/selectionLoader';
import type { Input, Loaded, LoadRequest, SourceServices } from '../sources/source';
import type { ToolRequest } from '../tools/accessScope';
import type { ToolResult } from '../tools/runTool';
import { WorkspaceListing } from '../tools/workspaceListing';
import type {
  Comparison,
  Counted,
  Overview,
  Packed,
  Packer,
  PackRequest,
  PartialRequest,
  Parts,
  PendingFile,
  Suggestions,
} from './packer';
import { Upkeep } from './upkeep';

export interface LocalPackerOptions {
  readonly fileSystem: FileSystem;
  /** The folder of files that ship with the product, such as the vocabularies. */
  readonly assets: string;
  readonly limits?: Limits;
  /** In place of the one in the user's cache folder. */
  readonly cacheFolder?: string;
  /** Asks the embeddings endpoint. By default this thread does. */
  readonly embed?: typeof embed;
  /** Called when the work in a pause between requests has ended. */
  readonly afterUpkeep?: () => void;
}

interface Prepared extends Loaded {
  readonly problem?: Problem;
  readonly settings: FitSettings;
  readonly runtime: EngineRuntime;
  /** Grows while the runtime is used. */
  readonly notices: readonly string[];
  readonly secretsInTask?: readonly string[];
}

/** Runs the pipeline in the current thread: in the editor's worker, or on the command line. */
export class LocalPacker implements Packer {
  private readonly services: SourceServices;
  /** For the user's selection. A request about other files gets a loader of its own, over the same store. */
  private readonly loader: SelectionLoader;
  private readonly files: FileLoader;
  private readonly upkeep: Upkeep;
  private readonly otherFiles: OtherFiles;
  private readonly toolListing: WorkspaceListing;
  private liveCache = new FitCache();
  private liveTask?: string;
  /** The rows of the last partial overview. Those that have not changed are given again, and need not be sent. */
  private pending?: { readonly of: object; readonly rows: PendingFile[] };
  /** That of a partial overview. An overview that comes meanwhile waits for it, to spare a second walk. */
  private listing?: Promise<unknown>;
  /** For chat turns and tool calls, whose tasks must not displace the live view's search. */
  private otherCache?: FitCache;
  private embeddings?: EmbeddingsReranker;

  constructor(private readonly options: LocalPackerOptions) {
    const { fileSystem, assets, limits = LIMITS } = options;
    const store = new DocumentStore(fileSystem, limits, async () => {
      const folder = options.cacheFolder ?? (await cacheFolder('summaries').catch(() => undefined));
      return folder === undefined ? undefined : new SummaryCache(folder, assets);
    });
    const extractor = new Extractor(fileSystem, limits, resolve(assets, 'extract.js'));
    this.services = {
      store,
      fileSystem,
      limits,
      extractor,
      countingThread: resolve(assets, 'counting.js'),
      statThread: resolve(assets, 'stat.js'),
    };
    this.otherFiles = new OtherFiles(this.services);
    this.toolListing = new WorkspaceListing(this.services);
    this.files = new FileLoader(this.services);
    this.loader = new SelectionLoader(this.services, this.files);
    this.upkeep = new Upkeep({
      onFileChanged: () => {
        store.distrustAll();
        [this.liveCache, this.otherCache] = [new FitCache(), undefined];
      },
      // Indexing a large selection takes seconds, and the counts must not wait for that to reach the disk.
      onIdle: (checkpoint) =>
        this.flush()
          .then(() => this.files.indexWords(checkpoint))
          .then(() => this.files.releaseUnused())
          .finally(() => this.flush())
          .finally(options.afterUpkeep),
    });
  }

  overview(request: PackRequest, options: RunOptions = {}): Promise<Overview> {
    return this.upkeep.run(async () => {
      const isNewTask = this.liveTask !== request.settings.task;
      this.liveTask = request.settings.task;
      // Dropped, since it would keep old versions of files in memory.
      this.otherCache = undefined;
      await this.listing;
      const prepared = await this.prepare(request, { ...options, fresh: false, isLive: true }, this.loader);
      this.pending = undefined;
      // A user who goes from task to task leaves no pause for this. The first call clears the marks of use.
      if (isNewTask) this.files.releaseUnused();
      const fitted = await fit(prepared.items, prepared.settings, prepared.runtime);
      if (isNewTask) this.files.releaseUnused();
      return overviewOf(prepared, fitted);
    });
  }

  async partialOverview(request: PartialRequest, { signal }: RunOptions = {}): Promise<Overview> {
    const { budget, tokenizer } = request.settings;
    const listing = this.loader.prepareFiles(request, signal);
    this.listing = listing.then(
      () => undefined,
      () => undefined,
    );
    const resolved = await listing;
    const empty = { budget, tokens: 0, exact: tokenizer.exact, files: [], skipped: [] };
    if (request.unlessCached && this.files.isCached(resolved, request))
      return { report: empty, unticked: [] };
    const counter = loadCounter(this.options.assets, tokenizer.encoding);
    const pending: PendingFile[] = [];
    const skipped = [...resolved.skipped];
    const { rows } = (this.pending =
      this.pending?.of === resolved ? this.pending : { of: resolved, rows: [] });
    for (const [at, file] of resolved.wanted.entries()) {
      const { row } = file;
      if (row && 'reason' in row) skipped.push(row);
      else {
        const tokens = row?.document.isCounted(counter)
          ? toModelTokens(row.document.tokens(counter), tokenizer)
          : undefined;
        const known = rows[at];
        pending.push(
          known && known.tokens === tokens ? known : (rows[at] = { tokens, ...resolved.rowOf(file) }),
        );
      }
    }
    return { report: { ...empty, skipped }, unticked: resolved.unticked, pending };
  }

  pack(request: PackRequest, options: RunOptions = {}): Promise<Packed> {
    return this.upkeep.run(async () => {
      // What an earlier pack hid stays hidden, even if the file that gave it away is no longer selected.
      const earlier = request.followUp?.conversation ? secretSourcesOf(request.followUp) : [];
      const secretSources = [...(request.secretSources ?? []), ...earlier];
      const prepared = await this.prepare(
        { ...request, secretSources },
        { ...options, fresh: true },
        this.loader,
      );
      const { items, settings, runtime } = prepared;
      const { files = [], conversation } = request.followUp ?? {};
      if (conversation && !prepared.problem) {
        const isThere = (uri: string): Promise<boolean> => exists(this.options.fileSystem, uri);
        const fitted = await followUp(items, settings, runtime, { files, conversation }, isThere);
        return {
          ...overviewOf(prepared, fitted),
          text: fitted.text,
          sent: fitted.problem ? undefined : fitted.sent,
        };
      }
      const forChat = request.chat && (await chatPack(items, settings, runtime, request.chat.seen));
      const fitted = forChat ?? (await fit(items, settings, runtime));
      const sent = fitted.problem ? undefined : sentPack(items, fitted, settings);
      const chat = forChat && { seen: forChat.seen, isAddition: forChat.isAddition };
      return { ...overviewOf(prepared, fitted), text: fitted.text, sent, ...chat };
    });
  }

  split(request: PackRequest, options: RunOptions = {}): Promise<Parts> {
    return this.upkeep.run(async () => {
      const prepared = await this.prepare(request, { ...options, fresh: true }, this.loader);
      const { parts, files, problem } = await split(prepared.items, prepared.settings, prepared.runtime);
      const tokens = sum(parts.map((part) => part.tokens));
      const sent = problem ? undefined : sentPack(prepared.items, { tokens, files }, prepared.settings);
      return {
        parts,
        sent,
        notices: prepared.notices,
        report: reportOf(prepared, { tokens, files }),
        problem: prepared.problem ?? problem,
      };
    });
  }

  find(request: Input & { readonly query: FileQuery }, { signal }: RunOptions = {}): Promise<FoundFile[]> {
    return findInSelection(request, request.query, this.services, signal);
  }

  requested(request: Input & AnswerQuery, { signal }: RunOptions = {}): Promise<RequestedFiles> {
    return findRequested(request, request, this.services, signal);
  }

  compare(request: PackRequest, uri: string): Promise<Comparison | undefined> {
    return this.upkeep.run(async () => {
      const { items, settings, runtime } = await this.prepare(request, { fresh: false }, this.loader);
      const item = items.find(({ document }) => document.uri === uri);
      return (
        item && { original: item.document.text, kept: (await fit(items, settings, runtime)).keptText(item) }
      );
    });
  }

  read(request: PackRequest): Promise<{ path: string; text: string }[]> {
    return this.upkeep.run(async () => {
      const { items } = await this.prepare(request, { fresh: true });
      return items.map(({ path, document }) => ({ path, text: document.text }));
    });
  }

  suggest(request: PackRequest, options: RunOptions = {}): Promise<Suggestions> {
    return this.upkeep.run(async () => {
      const { task = '', tokenizer } = request.settings;
      const { items, problem, runtime, notices } = await this.prepare(request, { ...options, fresh: true });
      const files = await suggestFiles(filesInOrder(folderTree(items)), { task, tokenizer }, runtime);
      return { files, problem, notices };
    });
  }

  related(request: PackRequest, options: RunOptions = {}): ReturnType<Packer['related']> {
    return this.upkeep.run(async () => {
      const load = (selection: Selection): Promise<Prepared> =>
        this.prepare({ ...request, selection, prompts: [] }, { ...options, fresh: true });
      const selected = await load(request.selection);
      const all = await load(
        add(
          EMPTY_SELECTION,
          request.workspace.roots.map(({ uri }) => uri),
        ),
      );
      const offered = all.items.filter(({ document }) => !isLeftOut(request.selection, document.uri));
      return { ...relatedCode(selected.items, offered), problem: selected.problem ?? all.problem };
    });
  }

  runTool(request: ToolRequest, { signal }: RunOptions = {}): Promise<ToolResult> {
    return this.upkeep.run(async () => {
      const { runTool } = await import('../tools/runTool');
      const runtime = this.runtimeFor(request.settings.tokenizer, false, signal);
      return runTool(request, { services: this.services, listing: this.toolListing, runtime, signal });
    });
  }

  async planEdits(request: EditRequest): Promise<EditPlan> {
    const { planEdits } = await import('../edits/planEdits');
    return planEdits(request, this.services);
  }

  /** Writes what is new to the cache on disk. That also happens by itself, soon after a request. */
  flush(): Promise<void> {
    return this.services.store.flushCache();
  }

  handOver(): Handover {
    return this.files.handOver();
  }

  takeOver(handover: Handover): void {
    this.files.takeOver(handover);
  }

  notify(changes: readonly FileChange[]): void {
    this.services.store.notify(changes);
    this.services.extractor?.notify(changes);
    this.otherFiles.notify(changes);
    this.loader.notify(changes);
  }

  count(input: Input, tokenizer: Tokenizer, options: RunOptions = {}): Promise<Counted> {
    return this.upkeep.run(async () => {
      const counter = loadCounter(this.options.assets, tokenizer.encoding);
      const { items, skipped, notices } = await this.loader.load({
        ...input,
        ...options,
        counter,
        fresh: true,
      });
      const files = filesInOrder(folderTree(items)).map((file) => countedFileOf(file, tokenizer, counter));
      return { files, skipped, notices };
    });
  }

  private async prepare(
    request: PackRequest,
    options: RunOptions & Pick<LoadRequest, 'fresh' | 'isLive'>,
    loader = new SelectionLoader(this.services),
  ): Promise<Prepared> {
    const { settings, embeddings } = request;
    const notices: string[] = [];
    const isLiveTask = loader === this.loader && settings.task === this.liveTask && !settings.omitTask;
    const shared = this.runtimeFor(settings.tokenizer, isLiveTask, options.signal);
    const { counter } = shared;
    const onNotice = (notice: string): void => {
      if (!notices.includes(notice)) notices.push(notice);
    };
    const runtime: EngineRuntime = {
      ...shared,
      uncommittedDiffs: once(() =>
        this.uncommittedDiffs({ ...request, signal: options.signal, counter, fresh: true }),
      ),
      otherFiles: once(() => this.otherFiles.treeFor(request, options, onNotice)),
      reranker:
        embeddings &&
        (async (...ranking) =>
          (await this.rerankerFor(embeddings)).rerank(...ranking, { ...options, counter, onNotice })),
    };
    try {
      const written = await instructionsOf(request, this.options.fileSystem);
      const { known, ...loaded } = await loader.load({
        ...request,
        ...options,
        counter,
        hasTask: Boolean(settings.task),
      });
      loaded.notices?.forEach(onNotice);
      const instructions = written && known.redact({ text: written, notes: {} }).text;
      const secretsInTask =
        settings.task && !settings.omitTask ? await secretKindsIn(settings.task, known) : [];
      const lineNumbers = settings.lineNumbers || (request.prompts ?? []).some(asksForLineNumbers);
      return {
        ...loaded,
        settings: { ...settings, instructions, lineNumbers },
        runtime,
        notices,
        secretsInTask,
      };
    } catch (error) {
      if (!(error instanceof PackError)) throw error;
      const problem = { kind: error.kind, message: error.message };
      return { items: [], skipped: [], unticked: [], settings, problem, runtime, notices };
    }
  }

  /** None for a folder that is in no repository, or in a workspace that is not trusted. */
  private async uncommittedDiffs(request: LoadRequest): Promise<Item[]> {
    const diffs: Item[] = [];
    for (const { uri } of request.workspace.roots) {
      const selection = addDiff(EMPTY_SELECTION, uri, { of: 'working' });
      try {
        diffs.push(...(await new SelectionLoader(this.services).load({ ...request, selection })).items);
      } catch (error) {
        if (!(error instanceof PackError)) throw error;
      }
    }
    return diffs;
  }

  private runtimeFor({ encoding }: Tokenizer, isLiveTask: boolean, signal?: AbortSignal): EngineRuntime {
    const { assets } = this.options;
    return {
      counter: loadCounter(assets, encoding),
      parser: parserFrom(`${assets}/syntax`),
      cache: isLiveTask ? this.liveCache : (this.otherCache ??= new FitCache()),
      checkpoint: createCheckpoint(signal),
    };
  }

  private async rerankerFor(endpoint: EmbeddingsEndpoint): Promise<EmbeddingsReranker> {
    const { EmbeddingsReranker } = await import('../embeddings/reranker');
    if (!this.embeddings || !isDeepStrictEqual(this.embeddings.endpoint, endpoint))
      this.embeddings = new EmbeddingsReranker(endpoint, this.options.embed);
    return this.embeddings;
  }
}

function overviewOf(prepared: Prepared, fitted: Omit<FitResult, 'keptText'>): Overview {
  const { unticked, problem, notices } = prepared;
  return { report: reportOf(prepared, fitted), unticked, problem: problem ?? fitted.problem, notices };
}

function reportOf(
  { settings, skipped, secretsInTask = [] }: Prepared,
  { tokens, files }: Pick<Report, 'tokens' | 'files'>,
): Report {
  return {
    budget: settings.budget,
    tokens,
    exact: settings.tokenizer.exact,
    files,
    skipped,
    ...(secretsInTask.length > 0 && { secretsInTask }),
  };
}
