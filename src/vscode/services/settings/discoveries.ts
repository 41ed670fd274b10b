import type { DiscoveredModel } from '../../../providers/connection';
import type { EditorModel } from './modelLimits';

/** What servers and the editor last said of their models, so that a budget never waits for them. */
export interface Discoveries {
  /** By `reportKey`. */
  readonly reports: Readonly<Record<string, DiscoveredModel>>;
  readonly editorModels: readonly EditorModel[];
}

export const NO_DISCOVERIES: Discoveries = { reports: {}, editorModels: [] };

export function reportKey(url: string, modelId: string): string {
  return `${url} ${modelId}`;
}
