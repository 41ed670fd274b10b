import { grouped, plural } from '../engine/model/numbers';
import type { CountedFile, ReadNotes, SkippedFile } from '../engine/model/report';
import { DOUBT_EXPLANATIONS, SKIP_EXPLANATIONS } from '../engine/model/reportSummary';
import { safeName } from '../engine/render/layout';
import { publicReport } from '../node/library/publicReport';
import type { Counted } from '../node/packer/packer';
import { shownPath } from './paths';

const MAX_NAMES = 3;
const MAX_SECRETS = 20;

/** Lines for standard error on the files that were skipped, decoded by a guess, repaired or redacted. */
export function describeReading({ files, skipped }: Counted): string[] {
  const damaged = files.flatMap((file) =>
    file.badBytes ? `${nameOf(file)} (${plural(file.badBytes, 'byte')})` : [],
  );
  return [
    ...describeSkipped(skipped),
    ...describeEncodings(files, nameOf),
    ...listLine('Replaced bytes that are not text', damaged),
    ...listLine('Left out the data of data URIs in', files.filter(({ dataUris }) => dataUris).map(nameOf)),
    ...listLine(
      'Not read',
      files.flatMap((file) => (file.notExtracted ? `${nameOf(file)} (${file.notExtracted})` : [])),
    ),
    ...describeSecrets(files),
  ];
}

/** A line per reason. */
export function describeSkipped(skipped: readonly SkippedFile[]): string[] {
  const nameAndDetail = (file: SkippedFile): string =>
    nameOf(file) +
    (file.folder ? '/' : '') +
    (file.detail === undefined ? '' : ` (${safeName(file.detail)})`);
  return [...new Set(skipped.map((file) => file.reason))].flatMap((reason) =>
    listLine(
      `Skipped (${SKIP_EXPLANATIONS[reason]})`,
      skipped.filter((file) => file.reason === reason),
      nameAndDetail,
    ),
  );
}

/** A line per cause of doubt. */
export function describeEncodings<T extends ReadNotes>(
  texts: readonly T[],
  name: (text: T) => string,
): string[] {
  return Object.entries(DOUBT_EXPLANATIONS).flatMap(([doubt, cause]) =>
    listLine(
      `Unsure of the encoding, which --encoding sets (${cause})`,
      texts
        .filter((text) => text.encodingDoubt === doubt)
        .map((text) => `${name(text)} (${text.encoding ?? '?'})`),
    ),
  );
}

function describeSecrets(files: readonly CountedFile[]): string[] {
  const places = files.flatMap((file) =>
    (file.secrets ?? [])
      .filter((secret) => !secret.allowed)
      .map(({ line, kind }) => `  ${nameOf(file)}:${line}  ${kind}`),
  );
  if (places.length === 0) return [];
  const more =
    places.length > MAX_SECRETS
      ? [`  and ${grouped(places.length - MAX_SECRETS)} more, which the report lists`]
      : [];
  const heading = `Redacted ${plural(places.length, 'secret')} (--allow-secret PATH:LINE keeps one):`;
  return [heading, ...places.slice(0, MAX_SECRETS), ...more];
}

/** One line with the first few names; none without names. */
export function listLine<T>(label: string, all: readonly T[], name: (one: T) => string = String): string[] {
  const more = all.length > MAX_NAMES ? ` and ${grouped(all.length - MAX_NAMES)} more` : '';
  return all.length === 0 ? [] : [`${label}: ${all.slice(0, MAX_NAMES).map(name).join(', ')}${more}`];
}

export function nameOf(file: CountedFile | SkippedFile): string {
  return safeName(shownPath(file));
}

export function reportJson(report: Counted & { readonly tokens: number; readonly exact: boolean }): string {
  return `${JSON.stringify(publicReport(report, '.'), undefined, 2)}\n`;
}
