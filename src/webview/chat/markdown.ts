import markdownIt, { type RendererRule } from 'markdown-it';
import type { Highlighter } from './highlight';

const markdown = markdownIt({ html: false, linkify: true, breaks: true });
const { escapeHtml } = markdown.utils;
const { rules } = markdown.renderer;

/** HTML for untrusted text: it loads nothing, and has no `href` for the editor to follow by itself. */
export function markdownHtml(text: string, highlight: Highlighter): string {
  return markdown.render(text, { highlight });
}

// Fuzzy links would turn "main.py" and "README.md" into host names.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// Every link is parsed, so that one which will not be opened still shows as its text. `linkStart` decides.
markdown.validateLink = () => true;

rules.link_open = (tokens, index) => linkStart(String(tokens[index]?.attrGet('href')));

rules.image = (tokens, index) => {
  const description = tokens[index]?.content ?? '';
  return `<span class="muted">[${escapeHtml(description === '' ? 'Image' : `Image: ${description}`)}]</span>`;
};

rules.fence = rules.code_block = (tokens, index, _options, env) => {
  const highlight = env?.highlight as Highlighter;
  const code = tokens[index]?.content.replace(/\n$/, '') ?? '';
  const language = /^[\w+#-]*/.exec(tokens[index]?.info.trim() ?? '')?.[0] ?? '';
  return [
    '<div class="code-block"><div class="code-bar">',
    `<span class="ellipsis muted">${language}</span>`,
    codeButton('copy', 'Copy code'),
    codeButton('insert', 'Insert code'),
    `</div><pre><code>${highlight(code, language) ?? escapeHtml(code)}</code></pre></div>`,
  ].join('');
};

rules.th_open = cellStart('th');
rules.td_open = cellStart('td');

function linkStart(url: string): string {
  if (!/^https?:\/\//i.test(url)) return '<a>';
  const address = escapeHtml(url);
  return `<a class="link" role="link" tabindex="0" data-url="${address}" title="${address}">`;
}

function codeButton(action: 'copy' | 'insert', label: string): string {
  const glyph = `<span class="codicon codicon-${action}" aria-hidden="true"></span>`;
  return `<button type="button" class="tool" data-action="${action}" aria-label="${label}" title="${label}">${glyph}</button>`;
}

/** The page's security policy forbids the `style` attribute that would align a cell. */
function cellStart(tag: string): RendererRule {
  return (tokens, index) => {
    const side = /center|right/.exec(String(tokens[index]?.attrGet('style')))?.[0];
    return side ? `<${tag} class="align-${side}">` : `<${tag}>`;
  };
}
