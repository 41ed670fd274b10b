import * as vscode from 'vscode';
import { BackendError } from '../../../engine/chat/backend';
import type { Connection, DiscoveredModel } from '../../../providers/connection';
import type { Servers } from '../../services/models/servers';
import { withoutIcons } from '../../services/ui/wording';
import type { Service } from './serverPresets';
import { askAddress, askKey, pick } from './wizardSteps';

export interface Reached {
  readonly connection: Connection;
  /** Empty if the user goes on without the server's list. */
  readonly models: readonly DiscoveredModel[];
}

type Step = 'address' | 'key' | 'discover' | 'done';

const REMEDIES = [
  { label: 'Try Again', next: 'discover' },
  { label: 'Change the Address', next: 'address' },
  { label: 'Change the Key', next: 'key' },
  { label: 'Go On Without the List of Models', next: 'done' },
] as const;

/** Asks for the address and the key until the server answers or the user gives up. Nothing is sent before that. */
export async function reachServer(service: Service, servers: Servers): Promise<Reached | undefined> {
  let connection: Connection = { api: service.api, url: service.url };
  let step: Step = 'address';
  let refusal = '';
  while (step !== 'done') {
    if (step === 'address') {
      const url = await askAddress(connection.url);
      if (url === undefined) return undefined;
      connection = { api: service.api, url, apiKey: await servers.keyFor(url) };
      refusal = '';
      step = service.key === 'rare' ? 'discover' : 'key';
    } else if (step === 'key') {
      const need = connection.apiKey ? 'stored' : service.key === 'required' ? 'required' : 'optional';
      const key = await askKey(connection.url, need, refusal);
      if (key === undefined) return undefined;
      if (key !== '') connection = { ...connection, apiKey: key };
      step = 'discover';
    } else {
      const outcome = await discover(connection, servers);
      if (!(outcome instanceof BackendError)) return outcome && { connection, models: outcome };
      const isFirstRefusal: boolean = outcome.failure.kind === 'bad-key' && refusal === '';
      refusal = outcome.failure.kind === 'bad-key' ? outcome.message : '';
      const next: Step | undefined = isFirstRefusal ? 'key' : await askRemedy(outcome.message);
      if (next === undefined) return undefined;
      step = next;
    }
  }
  return { connection, models: [] };
}

/** Undefined when the user cancels. */
async function discover(
  connection: Connection,
  servers: Servers,
): Promise<DiscoveredModel[] | BackendError | undefined> {
  const { host } = new URL(connection.url);
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: `Asking ${host} for its models`,
    cancellable: true,
  };
  return vscode.window.withProgress(options, async (_, token) => {
    const stop = new AbortController();
    token.onCancellationRequested(() => stop.abort());
    try {
      const models = await servers.discover(connection, stop.signal);
      return models.length > 0 ? models : new BackendError(`${host} lists no models.`, { kind: 'other' });
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      if (error instanceof BackendError) return error;
      throw error;
    }
  });
}

async function askRemedy(failure: string): Promise<Step | undefined> {
  const items = REMEDIES.map((remedy, index) =>
    index === 0 ? { ...remedy, detail: withoutIcons(failure) } : remedy,
  );
  return (await pick(items, 'The list of models could not be read'))?.next;
}
