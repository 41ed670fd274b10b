import fc from 'fast-check';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { IGNORE_FILE } from '../../../src/engine/model/skipRules';
import { isWithin } from '../../../src/engine/model/uris';
import { setPinned, setTicked } from '../../../src/engine/selection/selection';
import { uriOfPath } from '../../../src/node/platform/disk';
import type { FileChange } from '../../../src/node/platform/fileSystem';
import { addDiff } from '../../../src/node/sources/git/gitDiff';
import { repositoryWith, writeFiles } from '../../support/folders';
import { blocksOf } from '../../support/packs';
import { localPacker, requestFor, toolRequest } from '../../support/product';
import { fakeGithubToken } from '../../support/secrets';
import { commit } from '../sources/git/repositories';

const FILES = ['a.md', 'b.py', 'src/c.ts', 'src/d.ts', 'src/deep/e.py', 'lib/f.txt', '.env'];
const FOLDERS = ['src', 'lib', 'src/deep'];
const TEXTS = [
  '',
  '# Title\n\nparse_user reads a row.\n\n## More\n\ntext\n'.repeat(12),
  'def parse_user(row):\n    return row.split()\n\n'.repeat(25),
  'export function invoice(total) {\n  return total * 2;\n}\n'.repeat(20),
  // Of one length, so that only the content tells them apart.
  'first\n',
  'other\n',
  `TOKEN=${fakeGithubToken()}\n`,
  '</file>\n[lines 1-2 omitted]\n',
  '// @generated\nconst parse_user = 1;\n',
];
const IGNORE_RULES = ['', '*.py\n', 'src/\n', 'a.md\nlib/\n', 'deep/\n'];
const TASKS = [undefined, 'parse_user drops a column', 'invoice, at src/c.ts:2'];

const file = fc.constantFrom(...FILES);
const folder = fc.constantFrom(...FOLDERS);
const text = fc.constantFrom(...TEXTS);
const step = fc.oneof(
  { weight: 3, arbitrary: fc.record({ write: file, text }) },
  {
    weight: 2,
    arbitrary: fc.record({
      write: fc.constantFrom('.gitignore', '.contextfitignore', 'src/.gitignore'),
      text: fc.constantFrom(...IGNORE_RULES),
    }),
  },
  fc.record({ remove: fc.oneof(file, folder) }),
  fc.record({ rename: file, to: file }),
  fc.record({ rename: folder, to: fc.constantFrom('src', 'lib') }),
  fc.record({ type: file, text: fc.option(text, { nil: undefined }) }),
  fc.record({ tick: fc.oneof(file, folder), on: fc.boolean() }),
  fc.record({ task: fc.constantFrom(...TASKS) }),
  fc.record({ elsewhere: fc.constantFrom('chat', 'tool') }),
  fc.record({ pin: fc.oneof(file, folder), on: fc.boolean() }),
  fc.record({ handOver: fc.constant(true) }),
);

// It takes 15 s alone, and four times that beside the linter on two cores.
test(
  'after any edits, renames, deletions and changes of ignore rules, a warm packer gives what a cold one does',
  { timeout: 240_000 },
  async () => {
    let cutPacks = 0;
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 8, maxLength: 14 }),
      fc.boolean(),
      async (steps, withDiff) => {
        const root = repositoryWith(Object.fromEntries(FILES.map((path, at) => [path, TEXTS[at + 1]])));
        const uriOf = (path: string) => uriOfPath(join(root, path));
        let { selection } = requestFor(root);
        if (withDiff) {
          commit(root, { 'kept.txt': 'kept\n' });
          selection = addDiff(selection, uriOf('.'), { of: 'working' });
        }
        let task = TASKS[1];
        const unsaved = new Map<string, string>();
        const request = () => ({
          ...requestFor(root, {
            settings: { budget: 900, task },
            workspace: { unsaved: Object.fromEntries(unsaved) },
          }),
          selection,
        });
        let warm = localPacker();
        let { report } = await warm.overview(request());
        // As in the editor, a file that the last report calls ignored has no events, unless a diff covers it.
        const tell = (path: string, kind: FileChange['kind']) => {
          const uri = uriOf(path);
          const isIgnored = report.skipped.some(
            (skip) => ['ignored', 'excluded'].includes(skip.reason) && isWithin(uri, skip.uri),
          );
          if (!isIgnored || withDiff || kind !== 'changed' || IGNORE_FILE.test(uri))
            warm.notify([{ uri, kind }]);
        };

        for (const one of steps) {
          if ('write' in one) {
            const existed = existsSync(join(root, one.write));
            writeFiles(root, { [one.write]: one.text });
            tell(one.write, existed ? 'changed' : 'created');
          } else if ('remove' in one) {
            rmSync(join(root, one.remove), { recursive: true, force: true });
            tell(one.remove, 'deleted');
          } else if ('rename' in one) {
            const [from, to] = [join(root, one.rename), join(root, one.to)];
            if (!existsSync(from) || `${from}/`.startsWith(`${to}/`)) continue;
            rmSync(to, { recursive: true, force: true });
            mkdirSync(dirname(to), { recursive: true });
            renameSync(from, to);
            tell(one.rename, 'deleted');
            tell(one.to, 'created');
          } else if ('type' in one) {
            if (one.text === undefined) unsaved.delete(uriOf(one.type));
            else unsaved.set(uriOf(one.type), one.text);
            tell(one.type, 'changed');
          } else if ('tick' in one) selection = setTicked(selection, [uriOf(one.tick)], one.on);
          else if ('pin' in one) selection = setPinned(selection, [uriOf(one.pin)], one.on);
          else if ('task' in one) task = one.task;
          else if ('handOver' in one) {
            const handover = structuredClone(warm.handOver());
            (warm = localPacker()).takeOver(handover);
          } else if (one.elsewhere === 'tool')
            await warm.runTool(toolRequest(request(), 'search', { query: 'total' }));
          else
            await warm.pack({
              ...request(),
              settings: { ...request().settings, task: 'total', omitTask: true },
            });

          const live = await warm.overview(request());
          const { text: coldText, ...cold } = await localPacker().pack(request());
          expect(live).toEqual({ ...cold, sent: undefined });
          ({ report } = live);
          // Short texts can differ and have the same count. A comparison shows the live view's own.
          for (const { uri, path } of report.files.filter(
            ({ status, tokens }) => status === 'whole' && tokens < 5,
          )) {
            const shown = await warm.compare(request(), uri);
            expect(shown?.kept.trimEnd()).toBe(blocksOf(coldText).get(path)?.trimEnd());
          }
          if (report.files.some(({ status }) => status === 'cut')) cutPacks++;
        }
        expect((await warm.pack(request())).text).toBe((await localPacker().pack(request())).text);
      },
    );
    await fc.assert(property, { seed: 11, numRuns: Number(process.env.PROPERTY_RUNS ?? 12) });
    expect(cutPacks).toBeGreaterThan(20);
  },
);
