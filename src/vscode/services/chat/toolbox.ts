import * as vscode from 'vscode';
import type { Toolbox } from '../../../engine/chat/environment';
import { pickedUris } from '../../../engine/selection/picks';
import type { Selection } from '../../../engine/selection/selection';
import { CHAT_TOOLS, listingOf } from '../../../engine/tools/definitions';
import type { Packer } from '../../../node/packer/packer';
import { editorRequest } from '../packing/toolRequest';

const SCHEMAS = CHAT_TOOLS.map(listingOf);

/** The tools of our own chat; none where there is nothing to read. */
export function toolboxFor(packer: Packer, selection: () => Selection): Toolbox | undefined {
  if (!vscode.workspace.workspaceFolders?.length && pickedUris(selection()).length === 0) return undefined;
  return {
    schemas: SCHEMAS,
    async call({ name, input }, { budget, tokenizer }, signal) {
      const request = editorRequest(selection(), { tokenizer });
      const { text } = await packer.runTool(
        { ...request, call: { name, input }, offered: CHAT_TOOLS, ceiling: { tokens: budget } },
        { signal },
      );
      return text;
    },
  };
}
