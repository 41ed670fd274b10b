import type { ContextFit } from '../../../node/library/api';
import { createLibrary } from '../../../node/library/library';
import type { Services } from '../../services/services';
import { EDITOR_WRITER } from './editorWriter';

/** The library for other extensions. It works in our worker, on the editor's text, and obeys Restricted Mode. */
export function editorLibrary({ packer, requests }: Services): ContextFit {
  return createLibrary({
    writer: EDITOR_WRITER,
    withPacker: (work) => work(packer),
    workspaceAt(root) {
      const { trusted, gitPaths, unsaved, encodings, usesCache } = requests.forUris([root]).workspace;
      return { trusted, gitPaths, unsaved, encodings, usesCache };
    },
  });
}
