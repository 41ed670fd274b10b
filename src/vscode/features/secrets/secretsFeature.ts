import * as vscode from 'vscode';
import type { Finding } from '../../../engine/model/report';
import type { Feature } from '../../feature';
import { openItem } from '../../services/documentUris';
import { requirePicks } from '../../services/packOutput';
import { findingsOf, type SecretDecision, withDecision } from '../../services/secretFindings';
import type { Services } from '../../services/services';
import { inform } from '../../services/ui/notifications';
import { withoutIcons } from '../../services/ui/wording';

/** Lets the user see the secrets that were found, and allow single ones into the pack. */
export function secretsFeature({ store, live }: Services): Feature {
  function decide(decisions: readonly SecretDecision[]): void {
    if (decisions.length > 0) store.editSelection((selection) => decisions.reduce(withDecision, selection));
  }

  async function reviewSecrets(): Promise<void> {
    if (!requirePicks(store.state.selection)) return;
    const { fit, counting, cancelled } = live.status;
    const items = (fit ? findingsOf(fit.report) : []).map((finding) => ({
      finding,
      label: withoutIcons(`${finding.path}:${finding.line}`),
      description: withoutIcons(finding.kind),
      picked: finding.allowed,
    }));
    if (items.length === 0) {
      if (cancelled)
        return inform('Counting was cancelled, so not all of the selection was read.', {
          'Count Again': 'contextFit.countAgain',
        });
      return inform(
        counting ? 'The selection is still being read.' : 'No secrets were found in the selection.',
      );
    }
    const ticked = await vscode.window.showQuickPick(items, {
      title: 'Review Secrets',
      placeHolder: 'Tick the values to leave in the context. The others are redacted.',
      canPickMany: true,
      matchOnDescription: true,
    });
    if (!ticked) return;
    const changed = items.filter((item) => ticked.includes(item) !== item.finding.allowed);
    decide(changed.map(({ finding }) => ({ ...finding, allowed: !finding.allowed })));
  }

  return {
    commands: {
      'contextFit.reviewSecrets': reviewSecrets,
      'contextFit.revealSecret': ({ uri, line }: Pick<Finding, 'uri' | 'line'>) => openItem(uri, line),
      'contextFit.setSecretAllowed': (decision: SecretDecision) => decide([decision]),
    },
  };
}
