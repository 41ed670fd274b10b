import * as vscode from 'vscode';
import { embeddingsUrl } from '../../../providers/embeddings';
import type { Feature } from '../../feature';
import { apiKeyName } from '../../services/packing/embeddings';
import type { Services } from '../../services/services';
import { openSetting } from '../../services/settings/configuration';
import { apiKeyProblem } from '../../services/ui/input';
import { inform } from '../../services/ui/notifications';
import { withoutLinks } from '../../services/ui/wording';

export function embeddingsFeature({ context: { secrets }, configuration, live }: Services): Feature {
  async function setApiKey(): Promise<void> {
    const { embeddings } = configuration.read();
    const route = embeddings && embeddingsUrl(embeddings);
    if (!route) {
      inform('A key belongs to one endpoint. Set its URL and model first.');
      return openSetting('embeddings');
    }
    const { host } = route;
    const name = apiKeyName(route);
    const hasKey = (await secrets.get(name)) !== undefined;
    const removal = hasKey ? ' Leave this empty to remove the stored key.' : '';
    const answer = await vscode.window.showInputBox({
      title: 'Set Embeddings API Key',
      prompt: withoutLinks(`It is kept in the editor's secret storage, and sent only to ${host}.${removal}`),
      password: true,
      ignoreFocusOut: true,
      validateInput: apiKeyProblem,
    });
    const key = answer?.trim();
    if (key) {
      await secrets.store(name, key);
      inform(`The API key for ${host} is stored.`);
    } else if (key === '' && hasKey) {
      await secrets.delete(name);
      inform(`The API key for ${host} is removed.`);
    }
  }

  return {
    commands: { 'contextFit.setEmbeddingsApiKey': setApiKey },
    subscriptions: [secrets.onDidChange(() => live.refresh())],
  };
}
