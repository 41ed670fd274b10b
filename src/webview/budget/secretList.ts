import { grouped } from '../../engine/model/numbers';
import type { Finding } from '../../engine/model/report';
import type { BudgetState } from '../budgetMessages';
import { button, type Component, element, icon, setText } from '../dom';
import { secretsLabel } from './labels';

interface Listeners {
  readonly onReveal: (secret: Finding) => void;
  readonly onToggle: (secret: Finding) => void;
  readonly onShowAll: () => void;
}

/** A line that expands to each secret's location and kind. The secret values never reach this page. */
export function secretList(listeners: Listeners): Component<BudgetState> {
  const label = element('span', { class: 'ellipsis' });
  const list = element('ul');
  const showAll = button('link show-all', listeners.onShowAll);
  const summary = element('summary', { class: 'row' }, icon('chevron-right'), label);
  const root = element('details', { class: 'secrets' }, summary, list, showAll);
  const rows: Component<Finding>[] = [];

  return {
    root,
    update({ secrets }) {
      root.hidden = !secrets;
      if (!secrets) return;
      const { listed, redacted, allowed } = secrets;
      setText(label, secretsLabel(secrets));
      setText(showAll, `Show all ${grouped(redacted + allowed)}…`);
      showAll.hidden = listed.length === redacted + allowed;
      for (const row of rows.splice(listed.length)) row.root.remove();
      for (const [index, secret] of listed.entries()) {
        const row = (rows[index] ??= secretRow(secret, listeners));
        if (!row.root.parentNode) list.append(row.root);
        row.update(secret);
      }
    },
  };
}

function secretRow(first: Finding, { onReveal, onToggle }: Listeners): Component<Finding> {
  let secret = first;
  const folder = element('span', { class: 'secret-folder ellipsis' });
  const name = element('span', { class: 'ellipsis' });
  const place = element('span', { class: 'secret-path' }, folder, name);
  const kind = element('span', { class: 'secret-kind ellipsis muted' });
  const reveal = button('secret-place', () => onReveal(secret), place, kind);
  const toggle = button('link', () => onToggle(secret));
  return {
    root: element('li', { class: 'secret row' }, reveal, toggle),
    update(next) {
      secret = next;
      const { path, line, allowed } = secret;
      const action = allowed ? 'Redact' : 'Allow';
      const nameStart = path.lastIndexOf('/') + 1;
      setText(folder, path.slice(0, nameStart));
      setText(name, `${path.slice(nameStart)}:${line}`);
      setText(kind, allowed ? `Allowed · ${secret.kind}` : secret.kind);
      setText(toggle, action);
      reveal.title =
        reveal.ariaLabel = `${path}:${line}: ${secret.kind}, ${allowed ? 'allowed' : 'redacted'}`;
      toggle.ariaLabel = `${action} ${secret.kind} at ${path}:${line}`;
      toggle.title = allowed ? 'Redact this value again' : 'Leave this value in the context';
    },
  };
}
