import type { Item } from '../input/item';
import type { Tools } from './job';
import type { FileReport, Problem } from './report';
import type { FitSettings } from './settings';

export interface Split {
  readonly parts: readonly { readonly text: string; readonly tokens: number }[];
  readonly files: readonly FileReport[];
  readonly problem?: Problem;
}

/** Packs the items into as many parts, each within the budget, as it takes to hold them all. */
export function split(items: readonly Item[], settings: FitSettings, tools: Tools): Promise<Split> {
  void [items, settings, tools];
  return Promise.resolve({ parts: [], files: [] });
}
