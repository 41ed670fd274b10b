import type { Finding, Report } from '../../engine/model/report';
import { type Selection, setAllowedSecrets } from '../../engine/selection/selection';

export type SecretDecision = Pick<Finding, 'uri' | 'id' | 'allowed'>;

export function findingsOf(report: Report): Finding[] {
  return report.files
    .filter(({ secrets }) => secrets)
    .flatMap(({ uri, path, secrets = [] }) => secrets.map((secret) => ({ ...secret, uri, path })));
}

/** Allows one value in one file, or takes that back. */
export function withDecision(selection: Selection, { uri, id, allowed }: SecretDecision): Selection {
  const before = selection[uri]?.allowedSecrets;
  const others = typeof before === 'object' ? before.filter((other) => other !== id) : [];
  const after = allowed ? [...others, id] : others;
  return setAllowedSecrets(selection, uri, after.length > 0 ? after : undefined);
}

/** The selection's allowed secrets, without its picks, ticks and pins. */
export function onlyAllowedSecrets(selection: Selection): Selection {
  return Object.fromEntries(
    Object.entries(selection).flatMap(([uri, { allowedSecrets }]) =>
      allowedSecrets ? [[uri, { allowedSecrets }]] : [],
    ),
  );
}
