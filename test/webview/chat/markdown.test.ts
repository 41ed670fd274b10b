import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createHighlighter } from '../../../src/webview/chat/highlight';
import { markdownHtml as render } from '../../../src/webview/chat/markdown';

const highlight = createHighlighter();
const markdownHtml = (text: string) => render(text, highlight);

const TAGS =
  /^(p|br|hr|h[1-6]|ul|ol|li|em|strong|s|a|span|div|button|pre|code|blockquote|table|thead|tbody|tr|th|td)$/;
const ATTRIBUTES = /^(class|role|tabindex|title|type|start|aria-label|aria-hidden|data-action|data-url)$/;

const UNTRUSTED = [
  '<script>alert(1)</script>',
  '<img src=x onerror=alert(1)>',
  '<button data-action="insert">x</button>',
  '![chart](https://example.com/chart.png)',
  '![<b>"](data:image/png;base64,AAAA)',
  '[![badge](https://example.com/b.svg)](https://example.com)',
  '[run](command:workbench.action.quit)',
  '<command:workbench.action.quit>',
  '[run][r]\n\n[r]: JavaScript:alert(1)',
  '[open](vscode://file/a) [open](file:///a) [open](//example.com) [open](&#99;ommand:a)',
  '[x](<https://example.com/" onclick="a> "t\\" onclick=\\"a")',
  '```"><img src=x>\n<img src=x>\n```',
  '```html\n<img src=x onerror="a">\n```',
  '```constructor\n</code><img>\n```',
  '    <img src=x>',
  '| a | b |\n| :-: | -: |\n| <img> | `<img>` |',
];

function expectInert(text: string) {
  for (const [, tag, rest] of markdownHtml(text).matchAll(/<\/?([^\s>]*)([^>]*)>/g)) {
    expect(tag).toMatch(TAGS);
    const unread = rest.replace(/ ([\w-]+)="([^"]*)"/g, (_, name, value) => {
      expect(name).toMatch(ATTRIBUTES);
      if (name === 'data-url') expect(value).toMatch(/^https?:\/\//i);
      return '';
    });
    expect(unread).toBe('');
  }
}

describe('markdownHtml', () => {
  it.each(UNTRUSTED)('lets nothing load or run: %j', expectInert);

  it('stays inert however such texts are mixed, and wherever the stream is cut', () => {
    const pieces = fc.array(fc.constantFrom(...UNTRUSTED, '\n', '\n\n', '`', '[', '](', '> '));
    fc.assert(
      fc.property(pieces, fc.nat(400), (parts, cut) => expectInert(parts.join('').slice(0, cut))),
      { seed: 1, numRuns: 200 },
    );
  });

  it('shows raw HTML as text, and an image as its description', () => {
    expect(markdownHtml('<b>a</b>')).toContain('&lt;b&gt;a&lt;/b&gt;');
    expect(markdownHtml('![chart](https://example.com/a.png)')).toContain('[Image: chart]');
  });

  it('links web addresses, but not file names', () => {
    expect(markdownHtml('[a](https://example.com/?a&b)')).toContain(
      'data-url="https://example.com/?a&amp;b"',
    );
    expect(markdownHtml('See http://example.com.')).toContain('data-url="http://example.com"');
    expect(markdownHtml('main.py and README.md')).toBe('<p>main.py and README.md</p>\n');
    expect(markdownHtml('[a.ts](src/a.ts)')).toBe('<p><a>a.ts</a></p>\n');
  });

  it('highlights a block that is still open, and leaves a huge one plain', () => {
    expect(markdownHtml('```ts\nconst a')).toContain('<span class="hljs-keyword">const</span>');
    expect(markdownHtml(`\`\`\`ts\n${'const a = 1;\n'.repeat(2_000)}`)).not.toContain('hljs');
  });
});
