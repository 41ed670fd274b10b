import { expect, it, vi } from 'vitest';
import { activityOf } from '../../../src/webview/chat/transcript';

vi.mock('../../../src/webview/chat/controls', () => ({}));

it.each([
  [{ silentSeconds: 4 }, 'Working…', ''],
  [{ silentSeconds: 5 }, 'Working…', '5 s'],
  [{ silentSeconds: 125, status: 'Running read' }, 'Running read', '2 min 5 s'],
  [{ silentSeconds: 4, streaming: 'So' }, '', ''],
  [{ silentSeconds: 60, streaming: 'So' }, 'Waiting for the rest…', '1 min 0 s'],
  [{ silentSeconds: 9, busy: false }, '', ''],
])('words the activity of %j', (state, text, elapsed) => {
  expect(activityOf({ busy: true, streaming: '', ...state })).toEqual({ text, elapsed });
});
