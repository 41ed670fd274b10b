import * as vscode from 'vscode';
import { findModel } from '../../../engine/budget/catalog';
import { type Model, tokenizerOf } from '../../../engine/budget/model';
import type { ChatBackend } from '../../../engine/chat/backend';
import type { ChatModel } from '../../../engine/chat/environment';
import { errorMessage } from '../../../node/platform/fileSystem';
import { loadCounter } from '../../../node/platform/vocabulary';
import type { Commands } from '../../commands';
import { connectCommands } from '../../features/connections/connectionsFeature';
import {
  chosenModelId,
  onDidChangeSettings,
  onDidDiscover,
  readDiscoveries,
  readSettings,
  updateDiscoveries,
} from '../settings/configuration';
import { type Discoveries, reportKey } from '../settings/discoveries';
import { type ConnectedModel, editorModel } from '../settings/modelLimits';
import { Calibrations } from './calibrations';
import { editorBackend } from './editorBackend';
import { followEditorModels, isEditorId, listEditorModels } from './editorModels';
import { chooseModel } from './modelPicker';
import { Servers } from './servers';

/** The models that can be talked to. */
export interface ChatModels {
  /** Connect a Model and its kin. */
  readonly commands: Commands;
  readonly onDidChange: vscode.Event<void>;
  /** The chosen model, if a connection or the editor serves it. */
  current(): Promise<ChatModel | undefined>;
  /** Lets the user choose among those that can chat, or connect one. */
  choose(): Promise<void>;
  /** The cheaper model for summaries, if one is set. */
  summariser(): Promise<ChatModel | undefined>;
  /** One of the editor's own, as a chat participant is handed it. */
  partnerFor(model: vscode.LanguageModelChat): ChatModel;
  dispose(): void;
}

const DISCOVERIES_KEY = 'discoveries.v1';
const ASK_AGAIN_MS = 10 * 60 * 1_000;
const ANSWER_WAIT_MS = 3_000;

export function chatModels(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): ChatModels {
  const { globalState } = context;
  const notSaved = (error: unknown): void =>
    log.error('What was learned of a model could not be saved.', error);
  const servers = new Servers(context);
  const calibrations = new Calibrations(globalState, notSaved);
  const asked = new Map<string, { at: number; done: Promise<void> }>();
  const changed = new vscode.EventEmitter<void>();

  updateDiscoveries(globalState.get<Discoveries>(DISCOVERIES_KEY) ?? {});
  const subscriptions = vscode.Disposable.from(
    changed,
    onDidChangeSettings(() => changed.fire()),
    onDidDiscover((all) => globalState.update(DISCOVERIES_KEY, all).then(undefined, notSaved)),
    followEditorModels(() => changed.fire()),
  );

  async function partnerNamed(id: string): Promise<ChatModel | undefined> {
    if (isEditorId(id)) {
      const served = (await listEditorModels()).find((model) => findModel(id, [editorModel(model)]));
      return served && partnerFor(served);
    }
    const find = (): ConnectedModel | undefined =>
      readSettings().connected.find(({ model }) => findModel(id, [model]));
    const known = find();
    if (known && known.entry.window === undefined) await askNowAndThen(known);
    const connected = find();
    return connected && partnerOf(connected.model, servers.backendFor(connected));
  }

  /** A local server may have been restarted with another window. */
  function askNowAndThen(connected: ConnectedModel): Promise<void> {
    const key = reportKey(connected.connection.url, connected.entry.id);
    const last = asked.get(key);
    if (last && Date.now() - last.at < ASK_AGAIN_MS) return last.done;
    const done = askForLimits(connected, key).catch((error: unknown) => {
      log.warn(`The limits of ${connected.model.id} could not be checked: ${errorMessage(error)}`);
    });
    asked.set(key, { at: Date.now(), done });
    return done;
  }

  async function askForLimits(
    { connection: { api, url }, entry }: ConnectedModel,
    key: string,
  ): Promise<void> {
    const apiKey = await servers.keyFor(url);
    const models = await servers.discover({ api, url, apiKey }, AbortSignal.timeout(ANSWER_WAIT_MS));
    const report = models.find(({ id }) => id === entry.id);
    if (report) updateDiscoveries({ reports: { ...readDiscoveries().reports, [key]: report } });
  }

  function partnerFor(model: vscode.LanguageModelChat): ChatModel {
    return partnerOf(editorModel(model), editorBackend(model));
  }

  function partnerOf(model: Model, backend: ChatBackend): ChatModel {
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
    commands: connectCommands(servers, calibrations),
    onDidChange: changed.event,
    current: () => partnerNamed(chosenModelId()),
    choose: () => chooseModel('chat'),
    async summariser() {
      const id = readSettings().summaryModelId;
      if (id === '') return undefined;
      const partner = await partnerNamed(id);
      if (!partner)
        log.warn(`contextFit.chat.summaryModel: "${id}" is not connected, so the chat's model summarises.`);
      return partner;
    },
    partnerFor,
    dispose: () => void subscriptions.dispose(),
  };
}
