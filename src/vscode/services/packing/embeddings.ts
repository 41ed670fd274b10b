import * as vscode from 'vscode';
import type { Packer, PackRequest } from '../../../node/packer/packer';
import { embeddingsUrl } from '../../../providers/embeddings';
import { readSettings } from '../settings/configuration';

/** Adds the endpoint to each request on its way to `packer`, so that nothing else ever holds the key. */
export function withEmbeddings(
  packer: Packer,
  { secrets, globalStorageUri }: Pick<vscode.ExtensionContext, 'secrets' | 'globalStorageUri'>,
  log: vscode.LogOutputChannel,
): Packer {
  const cacheFolder = vscode.Uri.joinPath(globalStorageUri, 'embeddings').fsPath;

  async function completed(request: PackRequest): Promise<PackRequest> {
    const { embeddings } = readSettings();
    const route = embeddings && embeddingsUrl(embeddings);
    if (!route || request.settings.task === undefined) return request;
    const apiKey = await secrets.get(apiKeyName(route)).then(undefined, (error: unknown) => {
      log.error('The embeddings API key could not be read.', error);
      return undefined;
    });
    return { ...request, embeddings: { ...embeddings, apiKey, cacheFolder } };
  }

  return {
    overview: async (request, options) => packer.overview(await completed(request), options),
    pack: async (request, options) => packer.pack(await completed(request), options),
    compare: async (request, uri) => packer.compare(await completed(request), uri),
    suggest: async (request, options) => packer.suggest(await completed(request), options),
    soFar: (request, options) => packer.soFar(request, options),
    split: (request, options) => packer.split(request, options),
    find: (request, options) => packer.find(request, options),
    read: (request) => packer.read(request),
    runTool: (request, options) => packer.runTool(request, options),
    notify: (changes) => packer.notify(changes),
  };
}

/** A key is stored under the address that it goes to, so a change of endpoint never sends it elsewhere. */
export function apiKeyName(route: URL): string {
  return `embeddings.apiKey.v1 ${route.href}`;
}
