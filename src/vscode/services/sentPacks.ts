import * as vscode from 'vscode';
import {
  EMPTY_RECORD,
  recordSchema,
  type SentPack,
  type SentRecord,
  type Way,
  withPack,
} from '../../engine/sent/record';
import { WorkspaceFile } from '../../node/platform/workspaceFile';
import { workspaceFolders } from './workspace/editorUris';

/** The record of the packs that left this workspace. It is read at first use, and survives a reload. */
export class SentPacks implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private held?: SentRecord;

  constructor(
    private readonly storage: vscode.Uri,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  get record(): SentRecord {
    return (this.held ??= this.file().read() ?? EMPTY_RECORD);
  }

  /** Call it once the pack has left, not before. */
  remember(pack: SentPack | undefined, way: Way): void {
    if (pack) this.update((record) => withPack(record, pack, way));
  }

  update(change: (record: SentRecord) => SentRecord): void {
    this.held = change(this.record);
    try {
      this.file().write(this.held);
    } catch (error) {
      this.log.error('The record of sent packs could not be stored, and will be lost at a reload.', error);
    }
    this.changed.fire();
  }

  dispose(): void {
    this.changed.dispose();
  }

  /** Not in the workspace's own storage, whose place changes with a browser's port. */
  private file(): WorkspaceFile<SentRecord> {
    return new WorkspaceFile(
      vscode.Uri.joinPath(this.storage, 'sent').fsPath,
      workspaceFolders().slice(0, 1),
      recordSchema,
    );
  }
}
