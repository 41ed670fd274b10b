import type { Core, Feature } from '../feature';

export function registerSets(core: Core): Feature {
  void core;
  return { commands: {}, dispose: () => undefined };
}
