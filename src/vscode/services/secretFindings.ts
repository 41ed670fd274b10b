import type { Finding, Report } from '../../engine/model/report';
import { choiceFor, type Selection, setAllowedSecrets } from '../../engine/selection/selection';
import type { SecretSource } from '../../node/sources/source';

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

/** The selected files and other texts in which the report has secrets. */
export function secretSourcesIn(selection: Selection, report: Report | undefined): SecretSource[] {
  return (report?.files ?? [])
    .filter(({ secrets }) => secrets)
    .map(({ uri }) => {
      const text = selection[uri]?.origin?.text;
      return typeof text === 'string' ? { uri, text } : { uri };
    });
}

/** The findings that the report left in, and that the user has asked to redact since. */
export function redactedSince(report: Report, before: Selection, now: Selection): SecretDecision[] {
  const allows = (selection: Selection, { uri, id }: Finding): boolean => {
    const allowed = choiceFor(selection, uri, 'allowedSecrets');
    return allowed === 'all' || allowed?.includes(id) === true;
  };
  return findingsOf(report)
    .filter((finding) => finding.allowed && allows(before, finding) && !allows(now, finding))
    .map(({ uri, id }) => ({ uri, id, allowed: false }));
}
