// Schemas for what users type into settings and flags. A message leaves out its subject, which the caller puts
// before it: `--format` + `must be one of xml, markdown, not "html"`.
import * as z from 'zod/mini';

export function mustBe(expected: string): { error: (issue: { input?: unknown }) => string } {
  return {
    error: ({ input }) =>
      input === undefined ? 'is missing' : `must be ${expected}, not ${JSON.stringify(input)}`,
  };
}

export const text = z.string(mustBe('a string'));
export const trueOrFalse = z.boolean(mustBe('true or false'));
export const oneLine = z.string(mustBe('one line of text')).check(z.refine(isOneLine), z.trim());

export function isOneLine(value: string): boolean {
  return value.trim() !== '' && !/\p{Cc}/u.test(value);
}

export function wholeNumber(least: number): z.ZodMiniInt {
  const expected = least === 1 ? 'a whole number above 0' : `a whole number, ${least} or more`;
  return z.int(mustBe(expected)).check(z.minimum(least));
}

export function oneOf<const T extends readonly string[]>(values: T): z.ZodMiniEnum<z.util.ToEnum<T[number]>> {
  return z.enum(values, mustBe(`one of ${values.join(', ')}`));
}

/** The first thing that is wrong. An unknown key comes first, since a misspelling also makes a field go missing. */
export function firstIssue({ issues }: z.core.$ZodError): z.core.$ZodIssue {
  return issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
}
