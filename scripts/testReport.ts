import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { SerializedError } from 'vitest';
import type { ReportedHookContext, Reporter, TestModule, Vitest } from 'vitest/node';

/** What one run of a suite writes to its `--outputFile`, as JSON. */
export interface TestReport {
  readonly files: readonly FileTotals[];
  /** Failures that are no test's own: a file that does not load, a hook, an unhandled error, a crash. */
  readonly errors: readonly string[];
}

export interface Totals {
  readonly passed: number;
  readonly failed: number;
  /** Skipped, or never reached. */
  readonly skipped: number;
}

interface FileTotals extends Totals {
  readonly file: string;
}

/** Writes a `TestReport`. Vitest's own JSON report leaves out unhandled errors and those of most hooks. */
export default class TestReporter implements Reporter {
  private outputFile = '';
  /** By the id of its test or suite. Vitest reports no end for a hook that throws. */
  private readonly unfinishedHooks = new Map<string, Set<string>>();

  onInit({ config }: Vitest): void {
    if (typeof config.outputFile !== 'string') throw new Error('This reporter needs --outputFile.');
    this.outputFile = config.outputFile;
  }

  onHookStart({ name, entity }: ReportedHookContext): void {
    this.unfinishedHooks.set(entity.id, (this.unfinishedHooks.get(entity.id) ?? new Set<string>()).add(name));
  }

  onHookEnd({ name, entity }: ReportedHookContext): void {
    this.unfinishedHooks.get(entity.id)?.delete(name);
  }

  onTestRunEnd(modules: readonly TestModule[], unhandled: readonly SerializedError[]): void {
    const errors = [...modules.flatMap((module) => this.errorsOf(module)), ...unhandled.map(firstLine)];
    const report: TestReport = { files: modules.map(totalsOf), errors };
    writeFileSync(this.outputFile, JSON.stringify(report));
  }

  private errorsOf(module: TestModule): string[] {
    const ofSuites = [module, ...module.children.allSuites()].flatMap((suite) =>
      suite.errors().map(firstLine),
    );
    // The error of a beforeEach or an afterEach is recorded as its test's.
    const ofHooks = [...module.children.allTests('failed')].flatMap(({ id }) =>
      [...(this.unfinishedHooks.get(id) ?? [])].map((hook) => `${hook} failed`),
    );
    return [...new Set([...ofSuites, ...ofHooks])].map(
      (error) => `${path.basename(module.moduleId)}: ${error}`,
    );
  }
}

function totalsOf({ moduleId, children }: TestModule): FileTotals {
  const passed = [...children.allTests('passed')].length;
  const failed = [...children.allTests('failed')].length;
  return { file: moduleId, passed, failed, skipped: [...children.allTests()].length - passed - failed };
}

function firstLine({ message }: SerializedError): string {
  return message.replace(/\n[^]*/, '');
}
