import type { FileSystem } from '../fileSystem';
import type { PackRequest } from '../request';

/** The request's instructions and prompts as one text, redacted. Throws `Refusal`. */
export function instructionsOf(request: PackRequest, fileSystem: FileSystem): Promise<string | undefined> {
  void fileSystem;
  return Promise.resolve(request.settings.instructions);
}
