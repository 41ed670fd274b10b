import * as vscode from 'vscode';
import type { Core, Feature } from '../../feature';
import { followTour } from '../../services/walkthrough';
import { addProblems, followProblems } from '../../services/workspace/problems';
import { addClipboardPaths, addClipboardText } from '../clipboard/clipboardFeature';
import { copyRequestedRanges } from '../copy/copyRequestedRanges';
import { addSelection } from '../lineRanges/lineRangesFeature';
import { RangeFollower } from '../lineRanges/rangeTracker';
import { addImports, addUsers } from '../related/relatedFeature';
import { addGlob } from './addGlob';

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
