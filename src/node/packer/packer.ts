import type { RequestedFiles } from '../../engine/citations/requestedFiles';
import type { Suggestion } from '../../engine/fit/suggest';
import type { FitSettings } from '../../engine/model/options';
import type { Prompt } from '../../engine/model/prompts';
import type { CountedFile, Problem, Report, SkippedFile } from '../../engine/model/report';
import type { Tokenizer } from '../../engine/model/tokenizer';
import type { RelatedCode } from '../../engine/related/relatedCode';
import type { ChatPack, SeenFiles } from '../../engine/sent/chatPack';
import type { SentPack, SentRecord } from '../../engine/sent/record';
import type { EditPlan, EditRequest } from '../edits/planEdits';
import type { EmbeddingsEndpoint } from '../embeddings/reranker';
import type { FileChange } from '../platform/fileSystem';
import type { RunOptions } from '../platform/yieldToEventLoop';
import type { AnswerQuery, FileQuery, FoundFile } from '../sources/files/findFiles';
import type { Input, UntickedFile } from '../sources/source';
import type { ToolRequest } from '../tools/accessScope';
import type { ToolResult } from '../tools/runTool';

export interface PackRequest extends Input {
  readonly settings: FitSettings;
  /** They become the settings' instructions. */
  readonly prompts?: readonly Prompt[];
  /** With this, passages are also ranked by meaning. */
  readonly embeddings?: EmbeddingsEndpoint;
  /** With a conversation in this record, `pack` gives only what the model has not seen. */
  readonly followUp?: SentRecord;
  /** For a chat. While what was `seen` is current, `pack` gives only the lines that the task needs beside it. */
  readonly chat?: { readonly seen?: SeenFiles };
}

export interface PartialRequest extends PackRequest {
  /** Give no `pending` if the cache has the files: their rows would only hold up the overview. */
  readonly unlessCached?: boolean;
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
  /** Only from `partialOverview`, in place of the report's files. */
  readonly pending?: readonly PendingFile[];
  readonly problem?: Problem;
  /** What did not work as asked, though there is a pack. */
  readonly notices?: readonly string[];
}

export interface Suggestions extends Pick<Overview, 'problem' | 'notices'> {
  /** Best first. */
  readonly files: readonly Suggestion[];
}

export interface Packed extends Overview, Partial<Pick<ChatPack, 'seen' | 'isAddition'>> {
  /** '' when there is a problem. */
  readonly text: string;
  /** To remember once the text has left. Absent when there is a problem. */
  readonly sent?: SentPack;
}

/** The selection uncut, in texts of at most the budget each. */
export interface Parts extends Pick<Packed, 'sent'> {
  readonly notices?: readonly string[];
  /** Empty when there is a problem. */
  readonly parts: readonly { readonly text: string; readonly tokens: number }[];
  /** Of all the parts together; its budget is that of one. */
  readonly report: Report;
  readonly problem?: Problem;
}

/** What the reports of `pack` and `count` have in common. */
export interface Counted {
  readonly files: readonly CountedFile[];
  readonly skipped: readonly SkippedFile[];
  readonly notices?: readonly string[];
}

/** One file's text before the cut, and as it stands in the pack. */
export interface Comparison {
  readonly original: string;
  readonly kept: string;
}

/** The whole pipeline, from a selection to a pack. */
export interface Packer {
  /** For live views: trusts what was read before, except where `notify` says otherwise. */
  overview(request: PackRequest, options?: RunOptions): Promise<Overview>;
  /** Lists the files and reads none. Those that an `overview` under way has read have their tokens. */
  partialOverview(request: PartialRequest, options?: RunOptions): Promise<Overview>;
  /** For text that is copied or sent: checks every file afresh, so it is never stale. */
  pack(request: PackRequest, options?: RunOptions): Promise<Packed>;
  /** Like `pack`, but nothing is cut for want of room. */
  split(request: PackRequest, options?: RunOptions): Promise<Parts>;
  /** Reads and counts the selection without fitting it. */
  count(input: Input, tokenizer: Tokenizer, options?: RunOptions): Promise<Counted>;
  /** Looks among the files that the request's selection stands for, without reading them. */
  find(request: Input & { readonly query: FileQuery }, options?: RunOptions): Promise<FoundFile[]>;
  /** What a model's answer asks for, among the same files. */
  requested(request: Input & AnswerQuery, options?: RunOptions): Promise<RequestedFiles>;
  /** Undefined when the request does not pack that file. */
  compare(request: PackRequest, uri: string): Promise<Comparison | undefined>;
  /** The selection's texts as they are now, redacted and uncut. */
  read(request: PackRequest): Promise<{ readonly path: string; readonly text: string }[]>;
  /** Ranks the request's selection for its task. */
  suggest(request: PackRequest, options?: RunOptions): Promise<Suggestions>;
  /** The workspace's code that the selection uses or is used by. */
  related(request: PackRequest, options?: RunOptions): Promise<RelatedCode & Pick<Overview, 'problem'>>;
  /** Answers a model's tool call from the files as they are now. */
  runTool(request: ToolRequest, options?: RunOptions): Promise<ToolResult>;
  /** What a model's answer would do to the files as they are now. Nothing is written. */
  planEdits(request: EditRequest): Promise<EditPlan>;
  /** A change to a folder stands for all that it holds. */
  notify(changes: readonly FileChange[]): void;
}
