import type { Core, Feature } from '../feature';

export function registerPrompts(core: Core): Feature {
  void core;
  return { commands: {}, dispose: () => undefined };
}
