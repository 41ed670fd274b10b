import { addOrigin } from '../../../engine/selection/selection';
import { PROBLEMS_PICK, PROBLEMS_URI } from '../../../node/sources/problems';
import type { Feature } from '../../feature';
import type { Services } from '../../services/services';
import { confirmAdded } from '../../services/ui/notifications';
import { areProblemsPicked } from '../../services/workspace/problems';

/** Adds the selected files' errors and warnings, and recounts when they change. */
export function problemsFeature({ store, live, requests }: Services): Feature {
  function addProblems(): void {
    store.editSelection((selection) => addOrigin(selection, PROBLEMS_PICK));
    confirmAdded('the errors and warnings of the selected files. They stay up to date');
  }

  function recountIfChanged(): void {
    const { selection } = store.state;
    if (!areProblemsPicked(selection)) return;
    // A language service reports again after each keystroke, mostly with nothing new.
    const { fit, counting } = live.status;
    const counted = counting ? undefined : fit?.request.workspace.unsaved[PROBLEMS_URI];
    if (requests.problems.texts(selection)[PROBLEMS_URI] !== counted) live.refreshSoon();
  }

  return {
    commands: { 'contextFit.addProblems': addProblems },
    subscriptions: [requests.problems.watch(recountIfChanged)],
  };
}
