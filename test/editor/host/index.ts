// Runs inside the extension host: VS Code calls `run`. See run.ts for the other side.
import Mocha from 'mocha';
import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { EVENTS_FILE, type HostEvent, TEST_LIST_FILE } from './support/hostEvents';

export async function run() {
  const send = (event: HostEvent) =>
    appendFileSync(path.join(__dirname, EVENTS_FILE), `${JSON.stringify(event)}\n`);
  const describeError = (error: unknown) => (error instanceof Error && error.stack) || String(error);
  try {
    const mocha = new Mocha({
      ui: 'bdd',
      timeout: 60_000,
      reporter: Mocha.reporters.Base,
      forbidOnly: !!process.env.CI,
    });
    const files: string[] = JSON.parse(readFileSync(path.join(__dirname, TEST_LIST_FILE), 'utf8'));
    for (const file of files) mocha.addFile(file);
    await new Promise((resolve) => {
      mocha
        .run(resolve)
        .on('pass', (test) => send({ type: 'passed', title: test.fullTitle() }))
        .on('pending', (test) => send({ type: 'skipped', title: test.fullTitle() }))
        .on('fail', (test, error) =>
          send({ type: 'failed', title: test.fullTitle(), error: describeError(error) }),
        );
    });
  } catch (error) {
    send({ type: 'failed', title: 'loading the tests', error: describeError(error) });
  }
  send({ type: 'end' });
}
