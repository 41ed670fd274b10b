export const TASK = 'Fix the cache key of a query whose options are changed after the connection is closed';

const OTHERS = [
  'Why is the error of a form field not shown when the template is rendered twice?',
  'The session is lost after a redirect when the cookie has a path',
  'Where is the header of a request parsed, and what happens to a bad value?',
  'A migration that renames a column drops its index',
  'Dates in the admin are shown in the wrong time zone',
];

/** For five turns, a task that neither a cache nor the worker has seen. */
export const otherTask = (turn: number) => OTHERS[turn % OTHERS.length];
