import { expect, test } from 'vitest';
import { receiveTask, sendTask, type TaskSync } from '../../../src/webview/budget/taskBox';

/** Plays ">text" (the box sends) and "<text" (a state arrives); returns the tasks that replaced the box's text. */
function replacements(events: string[]) {
  let sync: TaskSync = { host: '', inFlight: [] };
  const shown = [];
  for (const event of events) {
    const text = event.slice(1);
    if (event.startsWith('>')) {
      sync = sendTask(sync, text) ?? sync;
      continue;
    }
    const received = receiveTask(sync, text);
    sync = received.sync;
    if (received.changedByHost) shown.push(text);
  }
  return shown;
}

test.each([
  ['the stored task is shown once', ['<fix', '<fix'], ['fix']],
  ['a state from before the edit is ignored', ['>a', '<', '<a'], []],
  ['late echoes are ignored', ['>a', '>ab', '<a', '<a', '<ab'], []],
  ['an echo may be skipped', ['>a', '>ab', '<ab', '<a'], ['a']],
  ['typing and deleting it again is no change', ['>a', '>', '<', '<a', '<'], []],
  ['Clear empties the box', ['>a', '<a', '<'], ['']],
  ['Set Task may bring back an earlier text', ['>a', '<a', '>b', '<b', '<a'], ['a']],
  ['an edit that crosses a change in the host ends as the host has it', ['>a', '<x', '<a'], ['x', 'a']],
])('%s', (_, events, expected) => {
  expect(replacements(events)).toEqual(expected);
});

test('what the host has, or is about to have, is not sent again', () => {
  expect(sendTask({ host: 'a', inFlight: [] }, 'a')).toBeUndefined();
  expect(sendTask({ host: 'a', inFlight: ['b'] }, 'b')).toBeUndefined();
  expect(sendTask({ host: 'a', inFlight: ['b'] }, 'a')).toEqual({ host: 'a', inFlight: ['b', 'a'] });
});
