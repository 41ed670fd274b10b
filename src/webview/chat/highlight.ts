import hljs from 'highlight.js/lib/core';
import bash from 'highlight.js/lib/languages/bash';
import c from 'highlight.js/lib/languages/c';
import cpp from 'highlight.js/lib/languages/cpp';
import csharp from 'highlight.js/lib/languages/csharp';
import css from 'highlight.js/lib/languages/css';
import diff from 'highlight.js/lib/languages/diff';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import go from 'highlight.js/lib/languages/go';
import ini from 'highlight.js/lib/languages/ini';
import java from 'highlight.js/lib/languages/java';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import kotlin from 'highlight.js/lib/languages/kotlin';
import markdown from 'highlight.js/lib/languages/markdown';
import php from 'highlight.js/lib/languages/php';
import python from 'highlight.js/lib/languages/python';
import ruby from 'highlight.js/lib/languages/ruby';
import rust from 'highlight.js/lib/languages/rust';
import sql from 'highlight.js/lib/languages/sql';
import swift from 'highlight.js/lib/languages/swift';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';

const LANGUAGES = {
  bash,
  c,
  cpp,
  csharp,
  css,
  diff,
  dockerfile,
  go,
  ini,
  java,
  javascript,
  json,
  kotlin,
  markdown,
  php,
  python,
  ruby,
  rust,
  sql,
  swift,
  typescript,
  xml,
  yaml,
};
/** Some grammars take quadratic time, so longer code stays plain. */
const MAX_CODE_LENGTH = 20_000;
/** Enough for one answer, whose finished blocks are rendered again with each frame of the stream. */
const MAX_CACHED_BLOCKS = 64;

for (const [name, language] of Object.entries(LANGUAGES)) hljs.registerLanguage(name, language);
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
