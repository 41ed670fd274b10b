import { expect, test } from 'vitest';
import { isPanelMessage } from '../../src/webview/chatMessages';

test.each([
  { type: 'ready' },
  { type: 'action', action: 'stop' },
  { type: 'clarify' },
  { type: 'clarify', choice: 0 },
  { type: 'pin', index: 2, pinned: false },
  { type: 'openLink', url: 'https://example.com/a?b=c' },
  { type: 'openLink', url: 'HTTP://example.com' },
])('accepts %j', (message) => expect(isPanelMessage(message)).toBe(true));

test.each([
  null,
  'ready',
  { type: 'constructor' },
  { type: 'action', action: 'toString' },
  { type: 'send' },
  { type: 'insert', text: ['a'] },
  { type: 'clarify', choice: 'length' },
  { type: 'pin', index: -1, pinned: true },
  { type: 'pin', index: 0.5, pinned: true },
  { type: 'openLink', url: 'command:contextFit.clear' },
  { type: 'openLink', url: 'file:///notes.txt#https://example.com' },
  { type: 'openLink', url: 'https://' },
])('refuses %j', (message) => expect(isPanelMessage(message)).toBe(false));
