import type { MentionedFile } from '../../engine/citations/mentionedFiles';
import type { Suggestion } from '../../engine/fit/suggest';
import type { FitSettings } from '../../engine/model/options';
import type { Prompt } from '../../engine/model/prompts';
import type { Problem, Report } from '../../engine/model/report';
import type { SkipRules } from '../../engine/model/skipRules';
import type { Selection } from '../../engine/selection/selection';
import type { ToolName } from '../../engine/tools/definitions';
import type { Caps } from '../../engine/tools/page';

export interface Root {
  readonly uri: string;
  readonly name: string;
}

export interface Workspace {
  /** Paths in the pack are relative to these; with several, they start with the root's name. */
  readonly roots: readonly Root[];
  /** No process is started for an untrusted workspace. */
  readonly trusted: boolean;
  /** Text by URI that stands in for what is stored: unsaved and untitled documents, standard input. */
  readonly unsaved: Readonly<Record<string, string>>;
  /** By file or folder, the nearest winning: an encoding, by VS Code's name for it, that overrules our guess. */
  readonly encodings?: Readonly<Record<string, string>>;
}

export interface Input {
  readonly selection: Selection;
  readonly workspace: Workspace;
  /** The defaults when absent. */
  readonly skipRules?: SkipRules;
}

export interface PackRequest extends Input {
  readonly settings: FitSettings;
  /** They become the settings' instructions. */
  readonly prompts?: readonly Prompt[];
  /** With this, passages are also ranked by meaning. */
  readonly embeddings?: EmbeddingsEndpoint;
}

/** Tools read the workspace's roots; the selection adds the user's picks and takes away what is unticked. */
export interface ToolRequest extends Input {
  /** As the model sent it, unchecked. */
  readonly call: { readonly name: string; readonly input: unknown };
  readonly offered: readonly ToolName[];
  /** The budget and the task are the call's own. */
  readonly settings: Omit<FitSettings, 'budget' | 'task'>;
  readonly caps: Caps;
  /** The most that the caller takes in one result of any tool. */
  readonly ceiling: { readonly tokens: number; readonly characters?: number };
}

export interface ToolResult {
  readonly text: string;
  /** The text is one line on what was wrong with the call. */
  readonly isError: boolean;
}

export interface EmbeddingsEndpoint {
  readonly api: 'ollama' | 'openai';
  readonly url: string;
  readonly model: string;
  readonly apiKey?: string;
  /** Where vectors are kept, by content and model. */
  readonly cacheFolder: string;
}

export interface UntickedFile {
  readonly uri: string;
  readonly path: string;
  /** As in `FileReport`. */
  readonly sets?: readonly string[];
}

/** A file that is to be packed, while the count goes on. */
export interface PendingFile extends UntickedFile {
  /** Absent until it is read. */
  readonly tokens?: number;
}

/** All that the views show. With a problem there is no pack, but the report still has each file's tokens. */
export interface Overview {
  readonly report: Report;
  readonly unticked: readonly UntickedFile[];
  /** Only from `soFar`, in place of the report's files. */
  readonly pending?: readonly PendingFile[];
  readonly problem?: Problem;
  /** What did not work as asked, though there is a pack. */
  readonly notices?: readonly string[];
}

export interface Suggestions extends Pick<Overview, 'problem' | 'notices'> {
  /** Best first. */
  readonly files: readonly Suggestion[];
}

export interface Packed extends Overview {
  /** '' when there is a problem. */
  readonly text: string;
}

/** The selection uncut, in texts of at most the budget each. */
export interface Parts {
  /** Empty when there is a problem. */
  readonly parts: readonly { readonly text: string; readonly tokens: number }[];
  /** Of all the parts together; its budget is that of one. */
  readonly report: Report;
  readonly problem?: Problem;
}

/** Files by glob, by URI, or by their paths in a text such as a stack trace, which may also name `besides`. */
export type FileQuery =
  | {
      readonly globs: readonly string[];
      /** With more matches, a folder whose files all match is given in their place. */
      readonly mostFiles?: number;
      /** No folder above one of these is given: adding it would tick them, and leave them cut to their lines. */
      readonly picked?: readonly string[];
    }
  | { readonly uris: readonly string[] }
  | { readonly mentionedIn: string; readonly besides?: readonly FoundFile[] };

export interface FindRequest extends Input {
  readonly query: FileQuery;
}

export interface FoundFile extends MentionedFile {
  /** For a folder: how many files it stands for. */
  readonly files?: number;
}

/** One file's text before the cut, and as it stands in the pack. */
export interface Comparison {
  readonly original: string;
  readonly kept: string;
}

export interface FileText {
  readonly path: string;
  readonly text: string;
}

export interface Progress {
  /** Such as "Reading files". */
  readonly activity: string;
  readonly done: number;
  readonly total: number;
}

export interface RunOptions {
  /** Aborting stops the work and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

export interface FileChange {
  readonly uri: string;
  readonly kind: 'created' | 'changed' | 'deleted';
}

/** The whole pipeline, from a selection to a pack. */
export interface Packer {
  /** For live views: trusts what was read before, except where `notify` says otherwise. */
  overview(request: PackRequest, options?: RunOptions): Promise<Overview>;
  /** Lists the files and reads none, so it has the tokens of those that an overview under way has read. */
  soFar(request: PackRequest, options?: RunOptions): Promise<Overview>;
  /** For text that leaves: checks every file afresh, so it is never stale. */
  pack(request: PackRequest, options?: RunOptions): Promise<Packed>;
  /** Like `pack`, but nothing is cut for want of room. */
  split(request: PackRequest, options?: RunOptions): Promise<Parts>;
  /** Looks among the files that the request's selection stands for, without reading them. */
  find(request: FindRequest, options?: RunOptions): Promise<FoundFile[]>;
  /** Undefined when the request does not pack that file. */
  compare(request: PackRequest, uri: string): Promise<Comparison | undefined>;
  /** The selection's texts as they are now, redacted and uncut. */
  read(request: PackRequest): Promise<FileText[]>;
  /** Ranks the request's selection for its task. */
  suggest(request: PackRequest, options?: RunOptions): Promise<Suggestions>;
  /** Answers a model's tool call from the files as they are now. */
  runTool(request: ToolRequest, options?: RunOptions): Promise<ToolResult>;
  /** A change to a folder stands for all that it holds. */
  notify(changes: readonly FileChange[]): void;
}
