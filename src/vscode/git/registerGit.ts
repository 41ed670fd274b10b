import type { Core, Feature } from '../feature';

export function registerGit(core: Core): Feature {
  void core;
  return { commands: {}, dispose: () => undefined };
}
