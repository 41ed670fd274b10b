import type { TextItem } from '../input/item';
import { roleOf, type Role } from '../input/roles';

const ROLE_ORDER: Record<Role, number> = { guide: 1, source: 2, prose: 3, other: 3, test: 4 };
const DEEPEST = 1_000;

/** Lower goes first when there is no room for all: picked by name, then by role, then shallow before deep. */
export function precedenceOf({ path, picked }: TextItem): number {
  const depth = path.split('/').length;
  return (picked ? 0 : ROLE_ORDER[roleOf(path)]) * DEEPEST + depth;
}
