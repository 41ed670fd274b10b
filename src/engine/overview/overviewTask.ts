const TOPICS = new Set(
  'architecture architectural overview structure structured organised organized design layout tour'.split(
    ' ',
  ),
);
const WHOLES = new Set('project repo repository codebase library package app application code'.split(' '));
const OTHER_WORDS = new Set(
  (
    'a about an and are at base basic big brief briefly can components could describe detail do does entire explain for ' +
    'general get give help here high how i in introduce is it its key laid level main major me modules new of on out overall ' +
    'parts picture please provide s short show software source summarise summarize summary system tell the this through ' +
    'to together fit understand us walk want what whole with work works write you your m'
  ).split(' '),
);

/** Whether a task asks about the project as a whole, and so has no word to search for. */
export function asksForOverview(task: string, projectName: () => readonly string[]): boolean {
  const words = task.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  const unknown = words.filter((word) => !TOPICS.has(word) && !WHOLES.has(word) && !OTHER_WORDS.has(word));
  if (unknown.length === 0) return words.some((word) => TOPICS.has(word) || WHOLES.has(word));
  // As in "Explain the architecture of Flask".
  return words.some((word) => TOPICS.has(word)) && unknown.every((word) => projectName().includes(word));
}
