import * as vscode from 'vscode';
import { add } from '../../../engine/selection/selection';
import { onlyAllowedSecrets } from '../../services/secretFindings';
import type { Services } from '../../services/services';

export interface References {
  /** Files and folders that the user attached, which stay for later turns. */
  readonly attached: readonly string[];
  /** What the editor attached by itself, such as the open file. */
  readonly implied: readonly string[];
  /** Selected lines, as code blocks. */
  readonly quotes: readonly string[];
  /** How many references are not files, such as images. */
  readonly unusable: number;
}

/** The editor's index of instruction files, which is meant for its own agent. */
const FOR_THE_EDITOR = /^vscode\.(prompt\.instructions|instructions|customizations)/;

export async function readReferences(
  references: readonly vscode.ChatPromptReference[],
  services: Services,
): Promise<References> {
  const found = { attached: [] as string[], implied: [] as string[], quotes: [] as string[], unusable: 0 };
  // The editor lists references in reverse order.
  for (const { id, value } of references.toReversed()) {
    if (FOR_THE_EDITOR.test(id)) continue;
    const uri = value instanceof vscode.Location ? value.uri : value;
    if (!(uri instanceof vscode.Uri)) {
      found.unusable++;
      continue;
    }
    found[id.startsWith('vscode.implicit') ? 'implied' : 'attached'].push(uri.toString());
    if (value instanceof vscode.Location && !value.range.isEmpty && id !== 'vscode.implicit.viewport') {
      found.quotes.push(...(await quote(value, services)));
    }
  }
  return found;
}

/** The lines come from the redacted text, and go with the question so that no cut of the file loses them. */
async function quote(
  { uri, range }: vscode.Location,
  { packer, requests, store }: Services,
): Promise<string[]> {
  const selection = add(onlyAllowedSecrets(store.state.selection), [uri.toString()]);
  const files = await packer.read(requests.build({ selection }));
  const first = range.start.line + 1;
  const last = Math.max(first, range.end.line + (range.end.character > 0 ? 1 : 0));
  return files.map(({ path, text }) => {
    const lines = text
      .split(/\r?\n/)
      .slice(first - 1, last)
      .join('\n');
    const longestRun = (lines.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
    const fence = '`'.repeat(longestRun + 1);
    return `${fence} ${path}:${first}-${last}\n${lines}\n${fence}`;
  });
}
