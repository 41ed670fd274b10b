import { BackendError, type Failure } from '../../../engine/chat/backend';
import { errorMessage } from '../../../node/platform/fileSystem';

/** The editor has no error codes for these, so they are recognised by the provider's message. */
const FAULTS: readonly (readonly [RegExp, Failure])[] = [
  [/is too long|too large|prompt token count|context.(length|window|size)/i, { kind: 'too-long' }],
  [/rate.?limit|too many requests|overloaded/i, { kind: 'busy' }],
  [/token limit/i, { kind: 'too-long' }],
  [/(not|n't) support\w* (tool|function)|tool\w*( \w+){0,2} not supported/i, { kind: 'no-tools' }],
];

/** Classifies an error from `vscode.lm` for the conversation engine. */
export function toBackendError(error: unknown, modelName: string): BackendError {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  if (code === 'NoPermissions') {
    const advice =
      'Allow it when the editor asks, or under Manage Language Model Access in the Accounts menu.';
    return new BackendError(`Context Fit may not use ${modelName}. ${advice}`, { kind: 'other' });
  }
  if (code === 'NotFound') {
    return new BackendError(`The editor no longer offers ${modelName}.`, { kind: 'unreachable' });
  }
  const message = errorMessage(error);
  const fault = FAULTS.find(([pattern]) => pattern.test(message))?.[1] ?? { kind: 'other' };
  return new BackendError(`${modelName} failed: ${message}`, fault);
}
