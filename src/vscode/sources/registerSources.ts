import type { Core, Feature } from '../feature';

export function registerSources(core: Core): Feature {
  void core;
  return { commands: {}, dispose: () => undefined };
}
