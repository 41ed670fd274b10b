import { createContext, Script } from 'node:vm';
import type { TimeLimit } from '../../engine/tools/matchingLines';
import { ToolInputError } from '../../engine/tools/toolInputError';

const MAX_SECONDS = 3;

/** For a model's patterns, which can backtrack for ever. A script's timeout is the one way to stop a match under way. */
export function createTimeLimit(): TimeLimit {
  let leftMs = MAX_SECONDS * 1_000;
  let context: { work?: () => unknown } | undefined;
  return <T>(work: () => T): T => {
    context ??= createContext();
    context.work = work;
    const started = performance.now();
    try {
      return new Script('work()').runInContext(context, { timeout: Math.max(1, Math.ceil(leftMs)) }) as T;
    } catch (error) {
      // The error comes from the script's context, so it is no `Error` of ours.
      if ((error as { code?: unknown }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      throw new ToolInputError(
        `The pattern was stopped after ${MAX_SECONDS} seconds. Simplify it, such as by taking out nested repeats or a leading .*, or narrow the path.`,
      );
    } finally {
      leftMs -= performance.now() - started;
    }
  };
}
