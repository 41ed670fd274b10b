import { expect, test } from 'vitest';
import { FileContent } from '../../../src/node/documents/fileContent';

const DATA = 'iVBORw0K'.repeat(2_000);
const SVG = `%3csvg xmlns='a'%3e${'%3cpath d=1/%3e'.repeat(20)}`;

test.each([
  [
    `<img src="data:image/png;base64,${DATA}">`,
    '<img src="data:image/png;base64,[16000 characters of data omitted]">',
  ],
  [
    `url(data:font/woff2;charset=utf-8;base64,${DATA}==);`,
    'url(data:font/woff2;charset=utf-8;base64,[16002 characters of data omitted]);',
  ],
  [`url("data:image/svg+xml,${SVG}");`, 'url("data:image/svg+xml,[319 characters of data omitted]");'],
])('a long data URI becomes a placeholder that maps back (%#)', async (line, expected) => {
  const { text, redactions = [], notes } = await FileContent.of('a.css', `${line}\nnext\n`).redact();
  expect(text).toBe(`${expected}\nnext\n`);
  expect(notes).toEqual({ dataUris: 1 });
  const [{ start, end, hiddenText }] = redactions;
  expect(text.slice(0, start) + hiddenText + text.slice(end)).toBe(`${line}\nnext\n`);
});

test('a short one stays', async () => {
  const text = '<img src="data:image/gif;base64,R0lGODlhAQABAAAAACw=">';
  expect(await FileContent.of('a.html', text).redact()).toEqual({ text, notes: {} });
});

test('only the rest of a file tells whether it is minified', () => {
  const logo = `.logo{background:url(data:image/png;base64,${DATA})}`;
  expect(FileContent.of('a.css', `${logo}\n.pay {\n  color: teal;\n}\n`).skipReason()).toBeUndefined();
  expect(FileContent.of('a.css', logo + '.a{b:c}'.repeat(2_000)).skipReason()).toEqual({
    reason: 'minified',
  });
});
