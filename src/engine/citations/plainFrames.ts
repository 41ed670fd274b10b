/** A string that is a value in JSON, and has an escape. A Windows path in plain quotes must stay as it is. */
const JSON_VALUE = /(?<="\s?:\s?\[?|",\s?)"[^"\\\n]*(?:\\.[^"\\\n]*){1,2000}"/g;
/** ESLint's default format has a file's path on one line, and its problems below it. */
const LINT_REPORT = /^(\S.*\.\w+)\n(?: +\d+:\d+ +(?:error|warning)\b.*(?:\n|$)){1,2000}/gm;

/** A log in which each frame is on a line of its own, with its path and its line side by side. */
export function plainFrames(log: string): string {
  return log
    .replaceAll('\r', '')
    .replace(JSON_VALUE, (value) => `\n${unescaped(value)}\n`)
    .replace(LINT_REPORT, (report, path: string) =>
      report.slice(path.length + 1).replace(/^ +(\d+:\d+) +/gm, (_, place: string) => `${path}:${place}: `),
    );
}

function unescaped(value: string): string {
  try {
    return (JSON.parse(value) as string).replaceAll('\r', '');
  } catch {
    return value;
  }
}
