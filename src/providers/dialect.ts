import { AZURE_HOST, baseUrlOf, type Connection, serverUrlOf } from './connection';

/** How a server and its model differ from others with the same API. */
export interface Dialect {
  readonly api: Connection['api'];
  /** OpenAI's Responses API. Its newer models take no tools on `/chat/completions`. */
  readonly usesResponses: boolean;
  /** OpenAI's reasoning models reject `max_tokens`, but it is the only limit that many other servers read. */
  readonly replyLimitField: 'max_tokens' | 'max_completion_tokens';
  /** Claude caches nothing without `cache_control`. Other servers cache by themselves, and may reject the field. */
  readonly needsCacheControl: boolean;
  /** DeepSeek and Kimi reject an earlier answer that has no `reasoning_content`. */
  readonly needsReasoningContent: boolean;
  /** Stands for the server and the model. No other can read their reasoning. */
  readonly source: string;
}

const OPENAI_HOST = /(^|\.)api\.openai\.com$/;
const OPENROUTER_HOST = /(^|\.)openrouter\.ai$/;
const REASONING_CONTENT_HOST = /^api\.(deepseek\.com|moonshot\.(ai|cn)|kimi\.com)$/;

export function dialectOf(connection: Connection, modelId: string): Dialect {
  const { api } = connection;
  const { host, hostname, pathname } = serverUrlOf(connection);
  const isOpenAi = OPENAI_HOST.test(hostname) || AZURE_HOST.test(hostname);
  // Azure's older addresses, by deployment, have no such route.
  const hasResponses = isOpenAi && baseUrlOf(connection).endsWith('/v1');
  return {
    api,
    usesResponses: api === 'openai' && (hasResponses || /\/responses\/*$/.test(pathname)),
    replyLimitField: isOpenAi ? 'max_completion_tokens' : 'max_tokens',
    needsCacheControl:
      api === 'anthropic' || (OPENROUTER_HOST.test(hostname) && /^~?anthropic\//.test(modelId)),
    needsReasoningContent: REASONING_CONTENT_HOST.test(hostname),
    source: `${api} ${host} ${modelId}`,
  };
}
