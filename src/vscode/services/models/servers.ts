import { createRequire } from 'node:module';
import type * as vscode from 'vscode';
import { BackendError, type ChatBackend, type Failure, isBackendError } from '../../../engine/chat/backend';
import { errorMessage } from '../../../node/platform/fileSystem';
import type { Connection, DiscoveredModel, Providers } from '../../../providers/connection';
import type { ConnectedModel } from '../settings/modelLimits';

/** Talks to model servers through the providers' bundle, which loads at first use, and keeps their API keys. */
export class Servers {
  constructor(private readonly context: Pick<vscode.ExtensionContext, 'secrets' | 'asAbsolutePath'>) {}

  async discover(connection: Connection, signal: AbortSignal): Promise<DiscoveredModel[]> {
    try {
      return await this.providers().discoverModels(connection, signal);
    } catch (error) {
      throw sanitisedError(error, connection.apiKey);
    }
  }

  backendFor({ connection: { api, url }, entry, model }: ConnectedModel): ChatBackend {
    const open = async (): Promise<[ChatBackend, string | undefined]> => {
      const apiKey = await this.keyFor(url);
      const served = { id: entry.id, window: model.window };
      return [this.providers().backendFor({ api, url, apiKey }, served), apiKey];
    };
    return {
      async *stream(request, signal) {
        const [backend, apiKey] = await open();
        try {
          yield* backend.stream(request, signal);
        } catch (error) {
          throw sanitisedError(error, apiKey, ' Run Connect a Model to enter one.');
        }
      },
    };
  }

  async keyFor(url: string): Promise<string | undefined> {
    return this.context.secrets.get(keyName(url));
  }

  async setKey(url: string, key: string | undefined): Promise<void> {
    const { secrets } = this.context;
    await (key === undefined ? secrets.delete(keyName(url)) : secrets.store(keyName(url), key));
  }

  private providers(): Providers {
    const bundle = this.context.asAbsolutePath('dist/providers.js');
    return createRequire(bundle)(bundle) as Providers;
  }
}

/** A key is stored under the address that it goes to, so a changed URL never sends it elsewhere. */
function keyName(url: string): string {
  return `connections.apiKey.v1 ${url}`;
}

/**
 * Rebuilds an error without the API key, and as this bundle's `BackendError`: the providers' bundle has its own
 * copy of the class. No cause is kept, as it may hold the request's headers.
 */
function sanitisedError(error: unknown, apiKey: string | undefined, keyAdvice = ''): BackendError {
  const failure: Failure = isBackendError(error) ? error.failure : { kind: 'other' };
  const message = errorMessage(error) + (failure.kind === 'bad-key' ? keyAdvice : '');
  return new BackendError(apiKey ? message.replaceAll(apiKey, '[key]') : message, failure);
}
