import * as vscode from 'vscode';
import type { Model } from '../../../engine/budget/model';
import { MODELS_AS_OF } from '../../../engine/budget/modelTable';
import { compact, grouped } from '../../../engine/model/numbers';
import type { DiscoveredModel } from '../../../providers/connection';
import type { Feature } from '../../feature';
import { setContextKey } from '../../services/contextKeys';
import { lm } from '../../services/models/chatModels';
import type { Services } from '../../services/services';
import { writeSetting } from '../../services/settings/configuration';
import { type ConnectedModel, connectedModel, editorModel } from '../../services/settings/modelLimits';
import type { ConnectionEntry, ModelEntry } from '../../services/settings/parseConnections';
import { inform } from '../../services/ui/notifications';
import { withoutIcons } from '../../services/ui/wording';
import { freeName, withModel, withoutConnection } from './editConnections';
import { askModel, askWindow, pickInWizard, reachServer, SERVER_PRESETS, type ServerPreset } from './wizard';

/** The window to propose for Ollama, unless it runs the model with a larger one already. */
const OLLAMA_WINDOW = 16_384;

const OPEN_CHAT = { 'Open Chat': 'contextFit.openChat' };

const WINDOW_SOURCES: Readonly<Record<ConnectedModel['source'], string>> = {
  setting: 'from your settings',
  server: 'as the server reports',
  table: `from our table of ${MODELS_AS_OF}`,
  assumed: 'by assumption',
};

export function connectionsFeature({ configuration, models }: Services): Feature {
  const { servers, calibrations } = models;

  async function connect(): Promise<void> {
    const written = writtenConnections();
    const choice = await pickInWizard(
      presetItems(configuration.read().connections),
      'Where does the model run?',
    );
    if (!choice) return;
    if (!choice.preset) return connectEditorModel();
    const reached = await reachServer(choice.preset, servers);
    const report = reached && (await askModel(reached.models));
    if (!reached || !report) return;

    const { api, url, apiKey } = reached.connection;
    const name = freeName(written, choice.preset.name ?? new URL(url).hostname);
    const known = configuration.read().connections.find((other) => other.api === api && other.url === url);
    const connection = known ?? { name, api, url, models: [] };
    const entry = await askLimit(connection, report, configuration.read().models);
    if (!entry) return;

    const { model, source } = connectedModel(connection, entry, report, configuration.read().models);
    if (apiKey !== undefined) await servers.setKey(url, apiKey);
    calibrations.forget(model.id);
    configuration.saveReport(url, report);
    await writeSetting('connections', withModel(writtenConnections(), connection, entry));
    await writeSetting('model', model.id);
    inform(
      `Connected ${model.id}. Its window is ${grouped(model.window)} tokens, ${WINDOW_SOURCES[source]}.`,
      OPEN_CHAT,
    );
  }

  async function connectEditorModel(): Promise<void> {
    const items = (await models.listEditorModels()).map(editorModel).map((model) => ({
      model,
      label: withoutIcons(model.name),
      description: withoutIcons(`${compact(model.inputLimit)} input · ${model.id}`),
    }));
    if (items.length === 0) {
      return inform(
        'The editor offers no models. Sign in to a provider such as GitHub Copilot, or connect a server.',
      );
    }
    const { model } = (await pickInWizard(items, 'Which model?')) ?? {};
    if (!model) return;
    calibrations.forget(model.id);
    await writeSetting('model', model.id);
    inform(
      `Connected ${model.name}. It takes ${grouped(model.inputLimit)} tokens, as the editor reports.`,
      OPEN_CHAT,
    );
  }

  async function disconnect(): Promise<void> {
    const items = configuration.read().connections.map((connection) => ({
      connection,
      label: withoutIcons(connection.name),
      description: withoutIcons([connection.url, ...connection.models.map(({ id }) => id)].join(' · ')),
    }));
    if (items.length === 0) return inform('There is no connection.');
    const choice = await vscode.window.showQuickPick(items, {
      title: 'Remove a Connection',
      placeHolder: 'Its models and its key go with it',
    });
    if (!choice) return;

    const { name, url } = choice.connection;
    const { connected, model: chosen } = configuration.read();
    for (const { model } of connected.filter(({ connection }) => connection.name === name)) {
      calibrations.forget(model.id);
      if (model === chosen) await writeSetting('model', null);
    }
    await writeSetting('connections', withoutConnection(writtenConnections(), name));
    if (!configuration.read().connections.some((other) => other.url === url))
      await servers.setKey(url, undefined);
    inform(`Removed the connection ${name}.`);
  }

  const updateContext = (): void =>
    setContextKey('hasConnections', configuration.read().connections.length > 0);
  updateContext();

  return {
    commands: { 'contextFit.connectModel': connect, 'contextFit.disconnectModel': disconnect },
    subscriptions: [configuration.onDidChange(updateContext)],
  };
}

/** The user's own connections come first, for another model or a new key. */
function presetItems(
  connections: readonly ConnectionEntry[],
): (vscode.QuickPickItem & { preset?: ServerPreset })[] {
  const own = connections.map(({ name, api, url }): ServerPreset => {
    return { label: withoutIcons(name), name, api, url, key: 'optional' };
  });
  return [
    ...[...own, ...SERVER_PRESETS].map((preset) => ({
      preset,
      label: preset.label,
      description: preset.url,
    })),
    ...(lm?.selectChatModels
      ? [{ label: "The Editor's Own Models", description: 'such as GitHub Copilot' }]
      : []),
  ];
}

/** The entry gets a window only if the user changes the known one. Otherwise it follows the server. */
async function askLimit(
  connection: ConnectionEntry,
  report: DiscoveredModel,
  table: readonly Model[],
): Promise<ModelEntry | undefined> {
  const { window: configured, ...entry } = connection.models.find(({ id }) => id === report.id) ?? {
    id: report.id,
  };
  const { model, source } = connectedModel(connection, { id: report.id }, report, table);
  const known = source === 'assumed' || connection.api === 'ollama' ? undefined : model.window;

  let window: number | undefined;
  if (connection.api === 'ollama') {
    const proposal = Math.min(Math.max(report.window ?? 0, OLLAMA_WINDOW), report.largestWindow ?? Infinity);
    const prompt = `The window for Ollama to run ${report.id} with. A larger one takes more memory.`;
    window = await askWindow(prompt, configured ?? proposal, report.largestWindow);
  } else if (known === undefined) {
    window = await askWindow(
      `Neither the server nor our table tells the window of ${report.id}. What is it?`,
      configured,
    );
  } else {
    const advice =
      configured === undefined
        ? 'Change it only if your limit differs.'
        : `Your settings say ${grouped(configured)}.`;
    window = await askWindow(
      `The window is ${grouped(known)} tokens, ${WINDOW_SOURCES[source]}. ${advice}`,
      configured ?? known,
    );
  }
  if (window === undefined) return undefined;
  if (window === known) return entry;
  const within = (limit?: number): number | undefined => limit && Math.min(limit, window);
  return {
    id: entry.id,
    window,
    inputLimit: within(entry.inputLimit),
    outputLimit: within(entry.outputLimit),
  };
}

/** The setting as it is written, invalid entries included. */
function writtenConnections(): readonly unknown[] {
  const written = vscode.workspace.getConfiguration('contextFit').get<unknown>('connections') ?? [];
  if (!Array.isArray(written))
    throw new Error('contextFit.connections must be a list. Mend or remove it first.');
  return written;
}
