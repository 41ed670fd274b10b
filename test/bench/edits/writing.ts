// What all forms of an answer share: seeded choices, fences, and the words around them.
import { createHash } from 'node:crypto';

export type Pick = <T>(...choices: T[]) => T;

export function picker(seed: string): Pick {
  let count = 0;
  return (...choices) =>
    choices[createHash('sha1').update(`${seed} ${count++}`).digest().readUInt32BE() % choices.length];
}

export function fenced(lines: string[], info = ''): string {
  const runs = lines.map((line) => /^\W{0,8}?(`{3,})/.exec(line)?.[1].length ?? 0);
  const marks = '`'.repeat(Math.max(2, ...runs) + 1);
  return [marks + info, ...lines, marks].join('\n');
}

export function languageOf(path: string): string {
  return /\.(\w+)$/.exec(path)?.[1] ?? '';
}

export function underPath(path: string, lines: string[], pick: Pick): string {
  const label = pick(path, `\`${path}\``, `**${path}**`, `### \`${path}\`\n`, `File: ${path}\n`);
  return `${label}\n${fenced(lines, languageOf(path))}`;
}

export function withProse(parts: string[], pick: Pick): string {
  const opening = pick('Here are the changes.', 'I found the cause. This should fix it:', '## Changes');
  const closing = pick(
    'Let me know if anything is unclear.',
    `Then run the tests:\n\n${fenced(['make test'], 'bash')}`,
    '- The behaviour is otherwise the same.\n- No new dependency is needed.',
  );
  return `${[opening, ...parts, closing].join('\n\n')}\n`;
}
