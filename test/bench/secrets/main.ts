// Lists what the scan redacts in the non-test files of checked-out repositories, for a reader to judge.
// Usage: npm run bench:secrets -- FOLDER…
import { execFileSync } from 'node:child_process';
import { lstatSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { roleOf } from '../../../src/engine/languages/roles';
import { decode } from '../../../src/node/documents/decode';
import { FileContent } from '../../../src/node/documents/fileContent';
import { KnownSecrets } from '../../../src/node/documents/secrets/knownSecrets';

async function list(folder: string): Promise<void> {
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: folder, encoding: 'utf8', maxBuffer: 1e9 });
  const files = [];
  for (const path of git('ls-files', '-z').split('\0').filter(Boolean)) {
    const decoded =
      lstatSync(join(folder, path), { throwIfNoEntry: false })?.isFile() &&
      decode(readFileSync(join(folder, path)));
    const content = decoded && FileContent.of(basename(path), decoded);
    if (content && !content.skipReason())
      files.push({ path, text: decoded.text, own: await content.redact() });
  }
  // Values from tests count too, since a pack of the whole repository would redact them in the other files.
  const known = new KnownSecrets(files.flatMap(({ own }) => own.secretValues ?? []));
  const judged = files.filter(({ path }) => roleOf(path) !== 'test');
  const findings = judged.flatMap(({ path, text, own }) =>
    (known.redact(own).notes.secrets ?? []).map(
      ({ line, kind }) => `  ${path}:${line} (${kind}) ${text.split('\n')[line - 1]?.trim().slice(0, 140)}`,
    ),
  );
  const lines = judged.reduce((total, { text }) => total + text.split('\n').length - 1, 0);
  const commit = git('rev-parse', '--short=9', 'HEAD').trim();
  console.log(
    `${basename(folder)} ${commit}: ${judged.length} files, ${lines} lines, ${findings.length} redacted`,
  );
  for (const finding of findings) console.log(finding);
}

void (async () => {
  for (const folder of process.argv.slice(2)) await list(folder);
})();
