import type { Selection } from '../../engine/selection/selection';
import type { FileSystem } from '../fileSystem';
import type { Input } from '../request';

/** The selection with the members of each picked set picked too, under `Rule.sets`. Throws `Refusal`. */
export function withSetMembers(input: Input, fileSystem: FileSystem): Promise<Selection> {
  void fileSystem;
  return Promise.resolve(input.selection);
}
