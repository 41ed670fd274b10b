import type { Core, Feature } from '../feature';

export function registerOutputs(core: Core): Feature {
  void core;
  return { commands: {}, dispose: () => undefined };
}
