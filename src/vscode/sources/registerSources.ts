import * as vscode from 'vscode';
import type { Core, Feature } from '../feature';
import { followTour } from '../tour';
import { addClipboardPaths, addClipboardText } from './addClipboard';
import { addGlob } from './addGlob';
import { addImports, addUsers } from './addRelated';
import { addSelection } from './addSelection';
import { copyRequestedRanges } from './copyRequestedRanges';
import { addProblems, followProblems } from './problems';
import { RangeFollower } from './rangeFollower';

export function registerSources(core: Core): Feature {
  const listeners = vscode.Disposable.from(
    new RangeFollower(core.store),
    followProblems(core),
    followTour(core.store),
  );
  return {
    commands: {
      'contextFit.addSelection': () => addSelection(core),
      'contextFit.addGlob': (globs: unknown) => addGlob(core, globs),
      'contextFit.addClipboardPaths': (text: unknown) => addClipboardPaths(core, text),
      'contextFit.addClipboardText': (text: unknown) => addClipboardText(core, text),
      'contextFit.addProblems': () => addProblems(core),
      'contextFit.addImports': (target: unknown) => addImports(core, target),
      'contextFit.addUsers': (target: unknown) => addUsers(core, target),
      'contextFit.copyRequestedRanges': (answer: unknown) => copyRequestedRanges(core, answer),
    },
    dispose: () => void listeners.dispose(),
  };
}
