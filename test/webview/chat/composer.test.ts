import { expect, it, vi } from 'vitest';
import { draftAfter } from '../../../src/webview/chat/composer';

vi.mock('../../../src/webview/chat/controls', () => ({}));

it.each([
  ['clears what was sent', { text: 'why?', sent: 'why?', unsaved: false }, '', ''],
  ['keeps what was typed after sending', { text: 'why? and', sent: 'why?', unsaved: true }, '', 'and'],
  ['keeps a rewritten message', { text: 'how?', sent: 'why?', unsaved: false }, '', 'how?'],
  ["takes another chat's draft", { text: 'saved', unsaved: false }, 'other', 'other'],
  ['keeps typing that the host has not seen', { text: 'new', unsaved: true }, 'task', 'task\nnew'],
  ['does not repeat an echo', { text: 'why not', unsaved: true }, 'why', 'why not'],
])('%s', (_, draft, replacement, expected) => {
  expect(draftAfter(draft, replacement)).toBe(expected);
});
