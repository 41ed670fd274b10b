import * as vscode from 'vscode';
import { MODELS_AS_OF } from '../../../engine/budget/modelTable';
import { compact, grouped } from '../../../engine/model/numbers';
import type { DiscoveredModel } from '../../../providers/connection';
import type { Commands } from '../../commands';
import type { Calibrations } from '../../services/models/calibrations';
import { listEditorModels, lm } from '../../services/models/editorModels';
import type { Servers } from '../../services/models/servers';
import {
  readDiscoveries,
  readSettings,
  updateDiscoveries,
  writeSetting,
} from '../../services/settings/configuration';
import { reportKey } from '../../services/settings/discoveries';
import { type ConnectedModel, connectedModel, editorModel } from '../../services/settings/modelLimits';
import type { ConnectionEntry, ModelEntry } from '../../services/settings/parseConnections';
import { inform } from '../../services/ui/notifications';
import { withoutIcons } from '../../services/ui/wording';
import { freeName, withModel, withoutConnection } from './editConnections';
import { reachServer } from './reachServer';
import { type Service, SERVICES } from './serverPresets';
import { askModel, askWindow, pick } from './wizardSteps';

const OLLAMA_WINDOW = 16_384;

const SOURCES: Readonly<Record<ConnectedModel['source'], string>> = {
  setting: 'from your settings',
  server: 'as the server reports',
  table: `from our table of ${MODELS_AS_OF}`,
  assumed: 'by assumption',
};

export function connectCommands(servers: Servers, calibrations: Calibrations): Commands {
  async function connect(): Promise<void> {
    const written = writtenConnections();
    const choice = await pick(serviceItems(), 'Where does the model run?');
    if (!choice) return;
    if (!choice.service) return connectEditorModel();
    const reached = await reachServer(choice.service, servers);
    const report = reached && (await askModel(reached.models));
    if (!reached || !report) return;

    const { api, url, apiKey } = reached.connection;
    const connection = readSettings().connections.find((known) => known.api === api && known.url === url) ?? {
      name: freeName(written, choice.service.name ?? new URL(url).hostname),
      api,
      url,
      models: [],
    };
    const entry = await askLimit(connection, report);
    if (!entry) return;

    const { model, source } = connectedModel(connection, entry, report, readSettings().models);
    if (apiKey !== undefined) await servers.setKey(url, apiKey);
    calibrations.forget(model.id);
    updateDiscoveries({ reports: { ...readDiscoveries().reports, [reportKey(url, entry.id)]: report } });
    await writeSetting('connections', withModel(writtenConnections(), connection, entry));
    await writeSetting('model', model.id);
    inform(`Connected ${model.id}. Its window is ${grouped(model.window)} tokens, ${SOURCES[source]}.`, {
      'Open Chat': 'contextFit.openChat',
    });
  }

  async function connectEditorModel(): Promise<void> {
    const items = (await listEditorModels()).map(editorModel).map((model) => ({
      model,
      label: withoutIcons(model.name),
      description: withoutIcons(`${compact(model.inputLimit)} input · ${model.id}`),
    }));
    if (items.length === 0) {
      return inform(
        'The editor offers no models. Sign in to a provider such as GitHub Copilot, or connect a server.',
      );
    }
    const { model } = (await pick(items, 'Which model?')) ?? {};
    if (!model) return;
    calibrations.forget(model.id);
    await writeSetting('model', model.id);
    inform(`Connected ${model.name}. It takes ${grouped(model.inputLimit)} tokens, as the editor reports.`, {
      'Open Chat': 'contextFit.openChat',
    });
  }

  async function disconnect(): Promise<void> {
    const items = readSettings().connections.map((connection) => ({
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
    const { connected, model: chosen } = readSettings();
    for (const { model } of connected.filter(({ connection }) => connection.name === name)) {
      calibrations.forget(model.id);
      if (model === chosen) await writeSetting('model', null);
    }
    await writeSetting('connections', withoutConnection(writtenConnections(), name));
    if (!readSettings().connections.some((other) => other.url === url)) await servers.setKey(url, undefined);
    inform(`Removed the connection ${name}.`);
  }

  return { 'contextFit.connectModel': connect, 'contextFit.disconnectModel': disconnect };
}

/** The user's own connections come first, for another model or a new key. */
function serviceItems(): (vscode.QuickPickItem & { service?: Service })[] {
  const own = readSettings().connections.map(({ name, api, url }): Service => {
    return { label: withoutIcons(name), name, api, url, key: 'optional' };
  });
  return [
    ...[...own, ...SERVICES].map((service) => ({ service, label: service.label, description: service.url })),
    ...(lm?.selectChatModels
      ? [{ label: "The Editor's Own Models", description: 'such as GitHub Copilot' }]
      : []),
  ];
}

/** The window is written down only where it is the user's word, so that the server's stays in force otherwise. */
async function askLimit(
  connection: ConnectionEntry,
  report: DiscoveredModel,
): Promise<ModelEntry | undefined> {
  const { window: set, ...entry } = connection.models.find(({ id }) => id === report.id) ?? { id: report.id };
  const { model, source } = connectedModel(connection, { id: report.id }, report, readSettings().models);
  const known = source === 'assumed' || connection.api === 'ollama' ? undefined : model.window;

  let window: number | undefined;
  if (connection.api === 'ollama') {
    const proposal = Math.min(Math.max(report.window ?? 0, OLLAMA_WINDOW), report.largestWindow ?? Infinity);
    const prompt = `The window for Ollama to run ${report.id} with. A larger one takes more memory.`;
    window = await askWindow(prompt, set ?? proposal, report.largestWindow);
  } else if (known === undefined) {
    window = await askWindow(
      `Neither the server nor our table tells the window of ${report.id}. What is it?`,
      set,
    );
  } else {
    const advice =
      set === undefined ? 'Change it only if your limit differs.' : `Your settings say ${grouped(set)}.`;
    window = await askWindow(
      `The window is ${grouped(known)} tokens, ${SOURCES[source]}. ${advice}`,
      set ?? known,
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

function writtenConnections(): readonly unknown[] {
  const written = vscode.workspace.getConfiguration('contextFit').get<unknown>('connections') ?? [];
  if (!Array.isArray(written))
    throw new Error('contextFit.connections must be a list. Mend or remove it first.');
  return written;
}
