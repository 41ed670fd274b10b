import * as vscode from 'vscode';
import type { Packer, PackRequest } from '../../../node/packer/packer';
import { embeddingsUrl } from '../../../providers/embeddings';
import { Configuration } from '../settings/configuration';

/** Adds the embeddings endpoint to requests on their way to `packer`, so no other code holds the API key. */
export function withEmbeddings(
  packer: Packer,
  configuration: Configuration,
  { secrets, globalStorageUri }: Pick<vscode.ExtensionContext, 'secrets' | 'globalStorageUri'>,
  log: vscode.LogOutputChannel,
): Packer {
  const cacheFolder = vscode.Uri.joinPath(globalStorageUri, 'embeddings').fsPath;

  async function withEndpoint(request: PackRequest): Promise<PackRequest> {
    const { embeddings } = configuration.read();
    const route = embeddings && embeddingsUrl(embeddings);
    if (!route || request.settings.task === undefined) return request;
    const apiKey = await secrets.get(apiKeyName(route)).then(undefined, (error: unknown) => {
      log.error('The embeddings API key could not be read.', error);
      return undefined;
    });
    return { ...request, embeddings: { ...embeddings, apiKey, cacheFolder } };
  }

  return {
    overview: async (request, options) => packer.overview(await withEndpoint(request), options),
    pack: async (request, options) => packer.pack(await withEndpoint(request), options),
    compare: async (request, uri) => packer.compare(await withEndpoint(request), uri),
    requested: (request, options) => packer.requested(request, options),
    suggest: async (request, options) => packer.suggest(await withEndpoint(request), options),
    partialOverview: (request, options) => packer.partialOverview(request, options),
    split: (request, options) => packer.split(request, options),
    find: (request, options) => packer.find(request, options),
    count: (...args) => packer.count(...args),
    read: (request) => packer.read(request),
    related: (request, options) => packer.related(request, options),
    runTool: (request, options) => packer.runTool(request, options),
    planEdits: (request) => packer.planEdits(request),
    notify: (changes) => packer.notify(changes),
  };
}

/** A key is stored under the address that it goes to, so a change of endpoint never sends it elsewhere. */
export function apiKeyName(route: URL): string {
  return `embeddings.apiKey.v1 ${route.href}`;
}
