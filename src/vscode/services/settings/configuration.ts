import * as vscode from 'vscode';
import type { DiscoveredModel } from '../../../providers/connection';
import { type Discoveries, NO_DISCOVERIES, reportKey } from './modelLimits';
import { parseSettings, type Settings } from './parseSettings';

const SECTION = 'contextFit';
const DISCOVERIES_KEY = 'discoveries.v1';

/** The settings, completed by the limits that servers and the editor have reported for their models. */
export class Configuration {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private discovered: Discoveries;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.discovered = { ...NO_DISCOVERIES, ...context.globalState.get<Discoveries>(DISCOVERIES_KEY) };
    context.subscriptions.push(
      vscode.workspace.onDidChangeConfiguration((event) => {
        if ([SECTION, 'files.encoding', 'git.path'].some((key) => event.affectsConfiguration(key)))
          this.changed.fire();
      }),
    );
  }

  get discoveries(): Discoveries {
    return this.discovered;
  }

  read(): Settings {
    const configuration = vscode.workspace.getConfiguration(SECTION);
    return parseSettings((key) => configuration.get(key), this.discovered);
  }

  /** Remembers what the server at `url` says of one of its models. */
  saveReport(url: string, report: DiscoveredModel): void {
    this.updateDiscoveries({ reports: { ...this.discovered.reports, [reportKey(url, report.id)]: report } });
  }

  updateDiscoveries(change: Partial<Discoveries>): void {
    const next = { ...this.discovered, ...change };
    if (JSON.stringify(next) === JSON.stringify(this.discovered)) return;
    this.discovered = next;
    this.context.globalState.update(DISCOVERIES_KEY, next).then(undefined, (error: unknown) => {
      this.log.error('What was learned of a model could not be saved.', error);
    });
    this.changed.fire();
  }
}

/** The setting as it is written. `Configuration.read` replaces an unknown id by the default. */
export function chosenModelId(): string {
  return String(vscode.workspace.getConfiguration(SECTION).get('model'));
}

/** Writes where the setting is in force, since a workspace's value would hide a new user value. */
export async function writeSetting(
  key: string,
  value: string | number | boolean | readonly unknown[] | null,
): Promise<void> {
  const configuration = vscode.workspace.getConfiguration(SECTION);
  if (configuration.get(key) === value) return;
  if (configuration.inspect(key)?.workspaceValue === undefined) {
    await configuration.update(key, value ?? undefined, vscode.ConfigurationTarget.Global);
  } else {
    await configuration.update(key, value, vscode.ConfigurationTarget.Workspace);
  }
}

export async function openSetting(key: string): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.openSettings', `${SECTION}.${key}`);
}
