// The public types. This file imports nothing, since the build ships it as the package's declarations.

export interface ContextFit {
  /** Packs files into one text that fits a budget. Secrets are redacted. */
  readonly pack: (options?: PackOptions) => Promise<PackResult>;
  /** Counts each file's tokens. */
  readonly count: (options?: CountOptions) => Promise<CountReport>;
  /** Applies the edits in a model's answer: all of them, or none. */
  readonly applyEdits: (options: ApplyOptions) => Promise<ApplyResult>;
  /** What each size keeps so that all sum to `target`: small ones stay whole, and large ones pay in proportion. */
  readonly progressiveTax: (sizes: readonly number[], target: number) => number[];
}

export interface CountOptions {
  /** The project's folder, where paths start. Default: the working folder. */
  readonly cwd?: string;
  /** Files, folders, or lines such as `src/a.ts:10-40`. Default: all of `cwd`. */
  readonly paths?: readonly string[];
  /** Also skips these inside folders, in .gitignore syntax. */
  readonly exclude?: readonly string[];
  /** An id from `context-fit models`. It decides the tokenizer, and the default budget. */
  readonly model?: string;
  /** False reads and writes nothing in the user's cache folder. */
  readonly cache?: boolean;
  readonly signal?: AbortSignal;
}

export interface PackOptions extends CountOptions {
  /** The question. The code that it needs is kept first. */
  readonly task?: string;
  /** In tokens. Default: 70% of the model's window. */
  readonly budget?: number;
  readonly instructions?: string;
  /** Built-in prompts, such as `edit`, or the names of files in .github/prompts. */
  readonly prompts?: readonly string[];
  readonly format?: 'xml' | 'markdown';
  readonly lineNumbers?: boolean;
  readonly mapOnly?: boolean;
}

export interface PackResult {
  readonly text: string;
  readonly report: PackReport;
  /** What did not work as asked, though there is a pack. */
  readonly notices: readonly string[];
}

export interface CountReport<File = CountedFile> {
  readonly version: 1;
  readonly tokens: number;
  /** False when counts are estimates. */
  readonly exact: boolean;
  readonly files: readonly File[];
  readonly skipped: readonly { readonly path: string; readonly reason: string; readonly detail?: string }[];
}

export interface PackReport extends CountReport<PackedFile> {
  readonly budget: number;
  /** The kinds of any secrets in the task, which is never redacted. */
  readonly secretsInTask?: readonly string[];
}

export interface CountedFile {
  /** From `cwd`, with `/`. */
  readonly path: string;
  readonly tokens: number;
  readonly secrets?: readonly { readonly line: number; readonly kind: string; readonly allowed: boolean }[];
}

export interface PackedFile extends CountedFile {
  readonly keptTokens: number;
  /** `listed` is only named in the map, and `folded` only counted there. */
  readonly status: 'whole' | 'cut' | 'listed' | 'folded';
  /** 1-based, inclusive ranges of lines. */
  readonly kept: readonly (readonly [first: number, last: number])[];
}

export interface ApplyOptions extends Pick<CountOptions, 'cwd'> {
  /** The model's whole answer, prose and all. */
  readonly answer: string;
  /** Writes nothing. */
  readonly dryRun?: boolean;
  /** Writes the files whose edits were not refused. */
  readonly partial?: boolean;
}

export interface ApplyResult {
  readonly version: 1;
  /** Whether `changes` were made. */
  readonly written: boolean;
  readonly changes: readonly {
    readonly path: string;
    readonly kind: 'change' | 'create' | 'delete' | 'move';
    readonly movedTo?: string;
    /** In lines. */
    readonly added: number;
    readonly removed: number;
  }[];
  /** The files that are as the answer has them already. */
  readonly unchanged: readonly string[];
  readonly refused: readonly {
    readonly path: string;
    readonly reason: string;
    /** The nearest lines, redacted. */
    readonly near: readonly { readonly line: number; readonly lines: readonly string[] }[];
  }[];
  /** How many code blocks were taken for examples. */
  readonly examples: number;
  /** With refusals: a message that asks the model for those edits again. */
  readonly repairRequest?: string;
}
