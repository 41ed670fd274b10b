import type { FileReport } from '../../src/engine/model/report';
import { add } from '../../src/engine/selection/selection';
import type { Fit } from '../../src/vscode/services/liveFit/fit';
import { parseSettings } from '../../src/vscode/services/settings/parseSettings';

export const ROOT = 'file:///shop';

export function uriOf(path: string) {
  return path.includes(':') ? path : `${ROOT}/${path}`;
}

/** A whole file, or a cut one when `keptTokens` is less. */
export function file(path: string, tokens = 100, more: Partial<FileReport> = {}): FileReport {
  const keptTokens = more.keptTokens ?? tokens;
  const status = keptTokens < tokens ? 'cut' : 'whole';
  return { uri: uriOf(path), path, tokens, keptTokens, status, kept: [[1, 10]], pinned: false, ...more };
}

export function fitOf({
  files = [] as FileReport[],
  unticked = [] as string[],
  skipped = [] as Fit['report']['skipped'],
  picks = [ROOT],
  roots = [{ uri: ROOT, name: 'shop' }],
  exact = true,
  problem = undefined as Fit['problem'],
  settings = {} as Partial<Fit['request']['settings']>,
}): Fit {
  return {
    report: { budget: 8000, tokens: 7900, exact, files, skipped },
    unticked: unticked.map((path) => ({ uri: uriOf(path), path })),
    problem,
    request: {
      selection: add({}, picks.map(uriOf)),
      workspace: { roots, trusted: true, unsaved: {} },
      settings: { ...parseSettings(() => undefined).fit, ...settings },
    },
  };
}
