import type { SecretFinding } from '../../../engine/model/report';
import { safeName } from '../../../engine/render/layout';
import type { Rule } from '../../../engine/selection/selection';
import { type PatchLine, patchLines } from '../../../engine/text/unifiedDiff';
import type { FileContent, Redacted } from '../../documents/fileContent';
import type { Change, Version } from './changes';

/** The texts of a change. The side that a new or a deleted file lacks is absent. */
export interface Sides {
  readonly before?: FileContent;
  readonly after?: FileContent;
}

const NOTHING: Redacted = { text: '', notes: {} };

/** One file's unified diff. Each side is scanned whole and under its own name, as the file would be. */
export async function fileDiff(
  change: Change,
  sides: Sides,
  allow: Rule['allowedSecrets'],
): Promise<Redacted> {
  const read = async (allowed: typeof allow): Promise<[Redacted, Redacted]> => [
    (await sides.before?.redact(allowed)) ?? NOTHING,
    (await sides.after?.redact(allowed)) ?? NOTHING,
  ];
  const [rawBefore, rawAfter] = await read('all');
  // A line number means a line of the diff, which is not known yet.
  const [before, after] = await read(allow === 'all' ? allow : allow?.filter((id) => typeof id === 'string'));
  const hunks = patchLines(before.text, after.text, [rawBefore.text, rawAfter.text]);
  const lines = [...headerOf(change, hunks.length > 0).map((text) => ({ text })), ...hunks];
  const secrets = findingsIn(lines, before, after);
  const { notebook } = { ...before.notes, ...after.notes };
  return {
    text: lines.map(({ text }) => `${text}\n`).join(''),
    secretValues: [before, after].flatMap(({ secretValues = [] }) => secretValues),
    notes: { ...(notebook && { notebook }), ...(secrets.length > 0 && { secrets }) },
  };
}

function headerOf({ before, after }: Change, hasHunks: boolean): string[] {
  const name = (side: string, version?: Version): string =>
    version ? safeName(`${side}/${version.path}`) : '/dev/null';
  const modeChanged = before && after?.mode !== undefined && before.mode !== after.mode;
  const header = [
    ...(modeChanged ? [`old mode ${before.mode}`, `new mode ${after.mode}`] : []),
    `--- ${name('a', before)}`,
    `+++ ${name('b', after)}`,
  ];
  if (hasHunks || modeChanged) return header;
  if (!before || !after) return [...header, 'The file is empty.'];
  return [...header, before.path === after.path ? 'No line of its text differs.' : 'Only renamed.'];
}

/** Those on the lines that the diff shows, numbered as its lines. */
function findingsIn(lines: readonly PatchLine[], before: Redacted, after: Redacted): SecretFinding[] {
  const [old, now] = [byIndex(before), byIndex(after)];
  if (old.size + now.size === 0) return [];
  return lines.flatMap((line, index) => {
    const found = old.get(line.before) ?? now.get(line.after) ?? [];
    return found.map((finding) => ({ ...finding, line: index + 1 }));
  });
}

function byIndex({ notes }: Redacted): Map<number | undefined, SecretFinding[]> {
  const findings = new Map<number | undefined, SecretFinding[]>();
  for (const finding of notes.secrets ?? []) {
    const onLine = findings.get(finding.line - 1) ?? [];
    onLine.push(finding);
    findings.set(finding.line - 1, onLine);
  }
  return findings;
}
