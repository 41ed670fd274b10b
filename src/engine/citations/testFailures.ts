/** How pytest, unittest, Go, Cargo, Jest, Vitest, Mocha, RSpec, JUnit and .NET mark a failure. */
const FAILURE =
  /^[^\w\n]{0,8}(?:FAIL(?:ED)?|ERROR:|Failed|not ok|rspec)\b.*|^ {0,20}[●✕×✗] .*|^_{3,} .* _{3,}$|^.*(?: FAILED|<<< (?:FAILURE|ERROR)!) *$|^ +\d+\) .*/gm;
const MAX_FAILURES = 50;

/** The lines of a test run's output that name a failed test; '' if there are none. */
export function testFailuresIn(output: string): string {
  return output.match(FAILURE)?.slice(0, MAX_FAILURES).join('\n') ?? '';
}
