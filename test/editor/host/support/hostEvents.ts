/** Lists the bundled tests, as a JSON array of paths, and lies beside them. */
export const TEST_LIST_FILE = 'tests.json';

/** The extension host appends one JSON event a line to this file, beside the bundled tests. */
export const EVENTS_FILE = 'events.jsonl';

export type HostEvent =
  | { type: 'passed' | 'skipped'; title: string }
  | { type: 'failed'; title: string; error: string }
  | { type: 'end' };
