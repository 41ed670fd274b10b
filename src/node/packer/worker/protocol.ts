import type { Selection } from '../../../engine/selection/selection';
import type { Entry, FileChange, Stat } from '../../platform/fileSystem';
import type { FoundFile } from '../../sources/files/findFiles';
import type { ToolRequest } from '../../tools/accessScope';
import type { ToolResult } from '../../tools/runTool';
import type {
  Comparison,
  FileText,
  FindRequest,
  Overview,
  Packed,
  PackRequest,
  Parts,
  Suggestions,
} from '../packer';
import type { Sent } from './reportTransfer';

interface ReportRequest {
  /** It is about the selection of the last `select`. */
  readonly request: Omit<PackRequest, 'selection'>;
  /** The id of the overview that the host holds. */
  readonly since?: number;
}

/** What the extension host asks of the worker. */
export interface WorkerMethods {
  select: { takes: Selection; gives: unknown };
  overview: { takes: ReportRequest; gives: Sent<Overview> };
  partialOverview: { takes: ReportRequest; gives: Sent<Overview> };
  pack: { takes: ReportRequest; gives: Sent<Packed> };
  split: { takes: ReportRequest; gives: Sent<Parts> };
  find: { takes: FindRequest; gives: FoundFile[] };
  compare: { takes: { request: PackRequest; uri: string }; gives: Comparison | undefined };
  read: { takes: PackRequest; gives: FileText[] };
  suggest: { takes: PackRequest; gives: Suggestions };
  runTool: { takes: ToolRequest; gives: ToolResult };
  notify: { takes: readonly FileChange[]; gives: unknown };
}

/** What the worker asks of the extension host, which alone can read virtual file systems. */
export interface HostMethods {
  stat: { takes: string; gives: Stat };
  list: { takes: string; gives: Entry[] };
  read: { takes: string; gives: Uint8Array };
}
