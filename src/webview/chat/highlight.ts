import hljs from 'highlight.js/lib/core';
import * as grammars from './grammars';

/** Some grammars take quadratic time, so longer code stays plain. */
const MAX_CODE_LENGTH = 20_000;
/** Enough for one answer, whose finished blocks are rendered again with each frame of the stream. */
const MAX_CACHED_BLOCKS = 64;

for (const [name, language] of Object.entries(grammars)) hljs.registerLanguage(name, language);
hljs.registerAliases(['shell', 'console'], { languageName: 'bash' });
hljs.registerAliases(['vue', 'svelte'], { languageName: 'xml' });

/** Returns escaped HTML, or undefined where the code is to stay plain. */
export type Highlighter = (code: string, language: string) => string | undefined;

export function createHighlighter(): Highlighter {
  const cache = new Map<string, string>();
  return (code, language) => {
    if (code.length > MAX_CODE_LENGTH || !hljs.getLanguage(language)) return undefined;
    const key = `${language}\n${code}`;
    const html = cache.get(key) ?? hljs.highlight(code, { language, ignoreIllegals: true }).value;
    if (cache.size >= MAX_CACHED_BLOCKS) cache.clear();
    cache.set(key, html);
    return html;
  };
}
