export const EXIT_FAILED = 1;
export const EXIT_USAGE = 2;

/** Ends the run with one line on standard error. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode: typeof EXIT_FAILED | typeof EXIT_USAGE,
  ) {
    super(message);
  }
}

export function wrongUsage(message: string): Failure {
  return new Failure(message, EXIT_USAGE);
}
