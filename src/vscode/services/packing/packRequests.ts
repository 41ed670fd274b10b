import type { FitSettings } from '../../../engine/model/options';
import { promptFor } from '../../../engine/model/prompts';
import type { Report } from '../../../engine/model/report';
import { accessScopeOf } from '../../../engine/selection/accessScope';
import { watchedOf } from '../../../engine/selection/picks';
import { add, EMPTY_SELECTION, type Selection } from '../../../engine/selection/selection';
import type { PackRequest } from '../../../node/packer/packer';
import type { ToolRequest } from '../../../node/tools/accessScope';
import { secretSourcesIn } from '../secretFindings';
import { Configuration } from '../settings/configuration';
import { Store } from '../state/store';
import type { State } from '../state/storedState';
import { gitAccess, outsideWorkspace, workspaceFolders, workspaceRoots } from '../workspace/editorUris';
import { chosenEncodings, unsavedTexts } from '../workspace/openDocuments';
import { EditorProblems } from '../workspace/problems';

/** Builds the packer's requests from the editor as it is now: its settings, its folders and its unsaved text. */
export class PackRequests {
  readonly problems = new EditorProblems();
  /** The stored selection's `outsidePicks`. Cached, because every keystroke needs them. */
  private outside?: {
    readonly watched: ReadonlySet<string>;
    readonly folders: string;
    readonly uris: string[];
  };

  constructor(
    private readonly configuration: Configuration,
    private readonly store: Store,
    private readonly liveReport: () => Report | undefined,
  ) {}

  /** For the stored selection, task and prompts. */
  current(overrides?: Partial<FitSettings>): PackRequest {
    return this.build(this.store.state, overrides);
  }

  build(
    { selection, task = '', mapOnly, prompts = [] }: Pick<State, 'selection'> & Partial<State>,
    overrides?: Partial<FitSettings>,
  ): PackRequest {
    const settings = this.configuration.read();
    const picks = watchedOf(selection);
    const stored = this.store.state.selection;
    // Another selection lacks what the user unticked or removed, and its map would name that.
    const workspaceMap = settings.fit.workspaceMap && selection === stored;
    return {
      selection,
      workspace: {
        roots: workspaceRoots(),
        ...gitAccess(),
        usesCache: settings.usesCache,
        unsaved: { ...unsavedTexts(picks), ...this.problems.texts(selection) },
        encodings: chosenEncodings(picks, this.outsidePicks(selection)),
      },
      skipRules: settings.skipRules,
      // What the user's own pack hides must not leave by another way, such as a tool or a requested range.
      secretSources: selection === stored ? undefined : secretSourcesIn(stored, this.liveReport()),
      prompts: prompts.map((id) => promptFor(id, settings.prompts)),
      settings: { ...settings.fit, workspaceMap, ...overrides, mapOnly, task: task.trim() || undefined },
    };
  }

  /** For these files and folders alone, whatever is selected. */
  forUris(uris: readonly string[], task?: string): PackRequest {
    return this.build({ selection: add(EMPTY_SELECTION, uris), task });
  }

  /** For a tool call, with the unsaved text of all that a tool may read. */
  forTools(selection: Selection, overrides?: Partial<FitSettings>): PackRequest & Pick<ToolRequest, 'caps'> {
    return {
      ...this.build({ selection: accessScopeOf(selection, workspaceFolders()) }, overrides),
      caps: this.configuration.read().chat.toolCaps,
    };
  }

  /** The picks that lie in no folder of the workspace. */
  outsidePicks(selection: Selection): readonly string[] {
    const folders = workspaceFolders().join(' ');
    const watched = watchedOf(selection);
    if (this.outside?.watched === watched && this.outside.folders === folders) return this.outside.uris;
    const uris = outsideWorkspace(watched);
    if (selection === this.store.state.selection) this.outside = { watched, folders, uris };
    return uris;
  }
}
