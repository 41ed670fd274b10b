import * as vscode from 'vscode';
import { findModel } from '../../../engine/budget/catalog';
import { type Model, tokenizerOf } from '../../../engine/budget/model';
import type { ChatBackend } from '../../../engine/chat/backend';
import type { ChatModel } from '../../../engine/chat/environment';
import { errorMessage } from '../../../node/platform/fileSystem';
import { loadCounter } from '../../../node/platform/vocabulary';
import { chosenModelId, Configuration } from '../settings/configuration';
import { reportKey } from '../settings/discoveries';
import { type ConnectedModel, editorModel } from '../settings/modelLimits';
import { Calibrations } from './calibrations';
import { editorBackend, EditorModels, isEditorId } from './editorModels';
import { Servers } from './servers';

/** The models that a chat can use: those of the user's connections, and the editor's own. */
export interface ChatModels {
  readonly servers: Servers;
  readonly calibrations: Calibrations;
  readonly editorModels: EditorModels;
  readonly onDidChange: vscode.Event<void>;
  /** The chosen model, if a connection or the editor serves it. */
  current(): Promise<ChatModel | undefined>;

  /** The cheaper model for summaries, if one is set. */
  summariser(): Promise<ChatModel | undefined>;
  /** Wraps the model that the editor hands to a chat participant. */
  forEditorModel(model: vscode.LanguageModelChat): ChatModel;
  dispose(): void;
}

const RECHECK_INTERVAL_MS = 10 * 60 * 1_000;
const ANSWER_WAIT_MS = 3_000;

export function createChatModels(
  context: vscode.ExtensionContext,
  configuration: Configuration,
  log: vscode.LogOutputChannel,
): ChatModels {
  const servers = new Servers(context);
  const calibrations = new Calibrations(context.globalState, (error) =>
    log.error('What was learned of a model could not be saved.', error),
  );
  const limitChecks = new Map<string, { at: number; done: Promise<void> }>();
  const changed = new vscode.EventEmitter<void>();
  const editorModels = new EditorModels(configuration, () => changed.fire());
  const subscriptions = vscode.Disposable.from(
    changed,
    editorModels,
    configuration.onDidChange(() => changed.fire()),
  );

  async function chatModelNamed(id: string): Promise<ChatModel | undefined> {
    if (isEditorId(id)) {
      const served = (await editorModels.list()).find((model) => findModel(id, [editorModel(model)]));
      return served && forEditorModel(served);
    }
    const find = (): ConnectedModel | undefined =>
      configuration.read().connected.find(({ model }) => findModel(id, [model]));
    const known = find();
    if (known && known.entry.window === undefined) await recheckLimits(known);
    const connected = find();
    return connected && chatModelOf(connected.model, servers.backendFor(connected));
  }

  /** Asks the server again now and then, since a local one may have been restarted with another window. */
  function recheckLimits(connected: ConnectedModel): Promise<void> {
    const key = reportKey(connected.connection.url, connected.entry.id);
    const last = limitChecks.get(key);
    if (last && Date.now() - last.at < RECHECK_INTERVAL_MS) return last.done;
    const done = askForLimits(connected).catch((error: unknown) => {
      log.warn(`The limits of ${connected.model.id} could not be checked: ${errorMessage(error)}`);
    });
    limitChecks.set(key, { at: Date.now(), done });
    return done;
  }

  async function askForLimits({ connection: { api, url }, entry }: ConnectedModel): Promise<void> {
    const apiKey = await servers.keyFor(url);
    const models = await servers.discover({ api, url, apiKey }, AbortSignal.timeout(ANSWER_WAIT_MS));
    const report = models.find(({ id }) => id === entry.id);
    if (report) configuration.saveReport(url, report);
  }

  function forEditorModel(model: vscode.LanguageModelChat): ChatModel {
    return chatModelOf(editorModel(model), editorBackend(model));
  }

  function chatModelOf(model: Model, backend: ChatBackend): ChatModel {
    return {
      model,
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

  return {
    servers,
    calibrations,
    editorModels,
    onDidChange: changed.event,
    current: () => chatModelNamed(chosenModelId()),

    async summariser() {
      const id = configuration.read().summaryModelId;
      if (id === '') return undefined;
      const chatModel = await chatModelNamed(id);
      if (!chatModel)
        log.warn(`contextFit.chat.summaryModel: "${id}" is not connected, so the chat's model summarises.`);
      return chatModel;
    },
    forEditorModel,
    dispose: () => void subscriptions.dispose(),
  };
}
