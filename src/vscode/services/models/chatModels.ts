import * as vscode from 'vscode';
import { resolveBudget } from '../../../engine/budget/budget';
import { findModel } from '../../../engine/budget/catalog';
import { type Model, tokenizerOf } from '../../../engine/budget/model';
import type { ChatBackend } from '../../../engine/chat/backend';
import type { ChatModel } from '../../../engine/chat/environment';
import { errorMessage } from '../../../node/platform/fileSystem';
import { loadCounter } from '../../../node/platform/vocabulary';
import { chosenModelId, Configuration } from '../settings/configuration';
import { type ConnectedModel, editorModel, reportKey } from '../settings/modelLimits';
import { EDITOR_NAME } from '../settings/parseConnections';
import { Calibrations } from './calibrations';
import { editorBackend } from './editorBackend';
import { Servers } from './servers';

/** Absent in some forks of VS Code. */
export const lm = (vscode as { lm?: Partial<typeof vscode.lm> }).lm;

const RECHECK_INTERVAL_MS = 10 * 60 * 1_000;
const ANSWER_WAIT_MS = 3_000;

/** The models that a chat can use: those of the user's connections, and the editor's own. */
export class ChatModels {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  readonly servers: Servers;
  readonly calibrations: Calibrations;
  /** Shared while it runs, because listing can fire `onDidChangeChatModels`, which lists again. */
  private listing?: Promise<vscode.LanguageModelChat[]>;
  private editorIds = '';
  /** By `reportKey`, when a server was last asked for a model's limits. */
  private readonly limitChecks = new Map<string, { at: number; done: Promise<void> }>();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly configuration: Configuration,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.servers = new Servers(context);
    this.calibrations = new Calibrations(context.globalState, (error) =>
      log.error('What was learned of a model could not be saved.', error),
    );
    void this.checkEditorModels();
    const listener = lm?.onDidChangeChatModels?.(() => this.checkEditorModels());
    if (listener) context.subscriptions.push(listener);
    context.subscriptions.push(
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration('contextFit.model') && this.checkEditorModels(),
      ),
      configuration.onDidChange(() => this.changed.fire()),
    );
  }

  /** The chosen model, if a connection or the editor serves it. */
  current(): Promise<ChatModel | undefined> {
    return this.find(chosenModelId());
  }

  /** The cheaper model for summaries, if one is set. */
  async summariser(): Promise<ChatModel | undefined> {
    const id = this.configuration.read().summaryModelId;
    if (id === '') return undefined;
    const found = await this.find(id);
    if (!found)
      this.log.warn(
        `contextFit.chat.summaryModel: "${id}" is not connected, so the chat's model summarises.`,
      );
    return found;
  }

  /** Wraps a model of the editor's, such as the one that it hands to a chat participant. */
  forEditorModel(model: vscode.LanguageModelChat): ChatModel {
    return this.chatModelOf(editorModel(model), editorBackend(model));
  }

  /** The editor's own models, such as GitHub Copilot's. They are also recorded for the model picker. */
  listEditorModels(): Promise<vscode.LanguageModelChat[]> {
    return (this.listing ??= askEditor(this.configuration).finally(() => (this.listing = undefined)));
  }

  /** Listing starts every provider's extension, so changes are followed only while such a model is chosen. */
  private async checkEditorModels(): Promise<void> {
    if (!isEditorId(chosenModelId())) return;
    const ids = (await this.listEditorModels()).map((model) => editorModel(model).id).join('\n');
    if (ids !== this.editorIds) this.changed.fire();
    this.editorIds = ids;
  }

  private async find(id: string): Promise<ChatModel | undefined> {
    if (isEditorId(id)) {
      const served = (await this.listEditorModels()).find((model) => findModel(id, [editorModel(model)]));
      return served && this.forEditorModel(served);
    }
    const lookUp = (): ConnectedModel | undefined =>
      this.configuration.read().connected.find(({ model }) => findModel(id, [model]));
    const known = lookUp();
    if (known && known.entry.window === undefined) await this.recheckLimits(known);
    const connected = lookUp();
    return connected && this.chatModelOf(connected.model, this.servers.backendFor(connected));
  }

  /** Asks the server again now and then, since a local one may have been restarted with another window. */
  private recheckLimits(connected: ConnectedModel): Promise<void> {
    const key = reportKey(connected.connection.url, connected.entry.id);
    const last = this.limitChecks.get(key);
    if (last && Date.now() - last.at < RECHECK_INTERVAL_MS) return last.done;
    const done = this.askForLimits(connected).catch((error: unknown) => {
      this.log.warn(`The limits of ${connected.model.id} could not be checked: ${errorMessage(error)}`);
    });
    this.limitChecks.set(key, { at: Date.now(), done });
    return done;
  }

  private async askForLimits({ connection: { api, url }, entry }: ConnectedModel): Promise<void> {
    const apiKey = await this.servers.keyFor(url);
    const models = await this.servers.discover({ api, url, apiKey }, AbortSignal.timeout(ANSWER_WAIT_MS));
    const report = models.find(({ id }) => id === entry.id);
    if (report) this.configuration.saveReport(url, report);
  }

  private chatModelOf(model: Model, backend: ChatBackend): ChatModel {
    const { context, calibrations } = this;
    // A budget is above the price step only if the user put it there.
    const budget = resolveBudget(model, this.configuration.read().budgetChoice);
    return {
      model: budget.tokens > (model.priceStep ?? Infinity) ? { ...model, priceStep: undefined } : model,
      backend,
      get counter() {
        return loadCounter(context.asAbsolutePath('dist'), tokenizerOf(model).encoding);
      },
      get calibration() {
        return calibrations.of(model);
      },
      set calibration(calibration) {
        calibrations.set(model, calibration);
      },
    };
  }
}

function isEditorId(id: string): boolean {
  return id.trim().toLowerCase().startsWith(`${EDITOR_NAME}/`);
}

async function askEditor(configuration: Configuration): Promise<vscode.LanguageModelChat[]> {
  const served = (await lm?.selectChatModels?.().then(undefined, () => [])) ?? [];
  const ids = new Set(served.map((model) => editorModel(model).id));
  const chosen = chosenModelId();
  // A provider lists nothing until it has started or signed in, and the budget must not change meanwhile.
  const notListedYet = configuration.discoveries.editorModels.filter((model) => {
    const { id } = editorModel(model);
    return id === chosen && !ids.has(id);
  });
  const listed = served.map(({ vendor, id, name, family, maxInputTokens }) => {
    return { vendor, id, name, family, maxInputTokens };
  });
  configuration.updateDiscoveries({ editorModels: [...listed, ...notListedYet] });
  return served;
}
