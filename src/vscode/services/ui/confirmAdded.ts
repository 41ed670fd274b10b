import { inform } from './notifications';

/** The sidebar may be out of sight, so the message leads on. `what` is such as "3 files". */
export function confirmAdded(what: string): void {
  inform(`Added ${what}.`, { Copy: 'contextFit.copy', Preview: 'contextFit.preview' });
}
