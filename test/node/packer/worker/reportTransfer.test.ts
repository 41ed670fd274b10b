import fc from 'fast-check';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { setPinned, setTicked } from '../../../../src/engine/selection/selection';
import type { Overview } from '../../../../src/node/packer/packer';
import {
  patched,
  patchFrom,
  ReportReceiver,
  ReportSender,
} from '../../../../src/node/packer/worker/reportTransfer';
import { WorkerPacker } from '../../../../src/node/packer/worker/workerPacker';
import { DISK, uriOfPath } from '../../../../src/node/platform/disk';
import { folderWith, writeFiles } from '../../../support/folders';
import { DIST, localPacker, requestFor } from '../../../support/product';

const ROWS = Array.from({ length: 12 }, (_, n) => ({ uri: `file:///${n}`, path: `"${n}" \ud800é` }));
const someRows = fc.oneof(fc.subarray(ROWS), fc.shuffledSubarray(ROWS));

test('answers arrive whole, though some are dropped and others overlap', async () => {
  const answer = fc.record({
    lists: fc.tuple(someRows, someRows, someRows),
    fate: fc.constantFrom('awaited', 'overlapped', 'dropped', 'pack'),
  });
  const property = fc.asyncProperty(fc.array(answer, { minLength: 1 }), async (answers) => {
    const [sender, receiver] = [new ReportSender(), new ReportReceiver()];
    const checks: Promise<void>[] = [];
    for (const { lists, fate } of answers) {
      const [files, skipped, unticked] = lists;
      const overview = { report: { tokens: files.length, files, skipped }, unticked } as unknown as Overview;
      const isOverview = fate !== 'pack';
      const received = receiver.receive(async (since) => {
        const sent = structuredClone(sender.send(overview, since, isOverview));
        if (fate === 'dropped') throw new Error('superseded');
        return sent;
      }, isOverview);
      checks.push(
        fate === 'dropped'
          ? expect(received).rejects.toThrow('superseded')
          : expect(received).resolves.toEqual(overview),
      );
      if (fate !== 'overlapped') await Promise.all(checks);
    }
    await Promise.all(checks);
  });
  await fc.assert(property, { seed: 7, numRuns: 200 });
});

test('new rows go in slices, and after that only the one that changed', async () => {
  const rows = Array.from({ length: 2_500 }, (_, n) => ({ n }));
  const first = patchFrom([], rows);
  expect(first.map((slice) => JSON.parse(slice as string).length)).toEqual([1_000, 1_000, 500]);
  expect(await patched([], first)).toEqual(rows);
  expect(patchFrom(rows, rows.with(7, { n: -1 }))).toEqual([[0, 7], '[{"n":-1}]', [8, 2_500]]);
});

test('the usual rows cross in a short form, and come out as they went in', async () => {
  const row = {
    uri: 'file:///a/b.ts',
    path: 'a/b.ts',
    tokens: 5,
    keptTokens: 0,
    status: 'folded',
    kept: [],
    pinned: false,
  };
  const { uri, path } = row;
  const rows = [
    row,
    { ...row, path: 'root/a/b.ts' },
    { ...row, pinned: true },
    { ...row, encoding: 'koi8-r' },
    { ...row, status: 'cut', keptTokens: 2, kept: [[1, 1]] },
    { tokens: 0, uri, path },
    { tokens: undefined, uri, path },
    { uri, path, reason: 'binary' },
    { uri, path },
  ];
  expect(await patched([], patchFrom([], rows))).toEqual(rows);
  expect(patchFrom([], [row])).toEqual(['[["file:///a/b.ts",6,5,"folded"]]']);
});

function workerPacker() {
  const packer = new WorkerPacker({ workerPath: join(DIST, 'worker.js'), fileSystem: DISK });
  onTestFinished(() => packer.dispose());
  return packer;
}

test("after any edits, the worker's overview is the one made from nothing", async () => {
  const edit = fc.record({
    action: fc.constantFrom('write', 'binary', 'delete', 'tick', 'untick', 'pin'),
    name: fc.constantFrom('a.txt', 'b.txt', 'c/d.txt', 'c/e.txt'),
    lines: fc.integer({ min: 1, max: 150 }),
  });
  const worker = workerPacker();
  const property = fc.asyncProperty(fc.array(edit, { minLength: 6 }), async (edits) => {
    const root = folderWith({ 'a.txt': 'one\n', 'c/d.txt': 'two\n' });
    let request = requestFor(root, { settings: { budget: 800 } });
    for (const { action, name, lines } of edits) {
      const uri = uriOfPath(join(root, name));
      const { selection } = request;
      if (action === 'write') writeFiles(root, { [name]: `a line of ${lines}\n`.repeat(lines) });
      else if (action === 'binary') writeFiles(root, { [name]: new Uint8Array(lines + 8) });
      else if (action === 'delete') rmSync(join(root, name), { force: true });
      else if (action === 'pin') request = { ...request, selection: setPinned(selection, [uri], true) };
      else request = { ...request, selection: setTicked(selection, [uri], action === 'tick') };
      worker.notify([{ uri, kind: action === 'delete' ? 'deleted' : 'created' }]);
      expect(await worker.overview(request)).toEqual(await localPacker().overview(request));
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 10 });
});

test('a row that has not changed is not sent again', async () => {
  const root = folderWith({ 'a.txt': 'one\n', 'b.txt': 'two\n' });
  const worker = workerPacker();
  const typed = async (text: string) => {
    const unsaved = { [uriOfPath(join(root, 'a.txt'))]: text };
    return (await worker.overview(requestFor(root, { workspace: { unsaved } }))).report.files;
  };
  const [before, after] = [await typed('one'), await typed('one more')];
  expect(after[0].tokens).toBe(2);
  expect(after[1]).toBe(before[1]);
});
