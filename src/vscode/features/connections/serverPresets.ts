import type { Connection } from '../../../providers/connection';

export interface Service extends Pick<Connection, 'api' | 'url'> {
  readonly label: string;
  /** For the connection; without one, it is named after its host. */
  readonly name?: string;
  /** Local servers are asked for one only when they turn us away. */
  readonly key: 'required' | 'optional' | 'rare';
}

export const SERVICES: readonly Service[] = [
  hosted('OpenAI', 'openai', 'https://api.openai.com/v1'),
  hosted('Anthropic', 'anthropic', 'https://api.anthropic.com/v1'),
  hosted('Gemini', 'gemini', 'https://generativelanguage.googleapis.com/v1beta'),
  hosted('Groq', 'openai', 'https://api.groq.com/openai/v1'),
  hosted('OpenRouter', 'openai', 'https://openrouter.ai/api/v1'),
  { label: 'Ollama', name: 'ollama', api: 'ollama', url: 'http://localhost:11434', key: 'rare' },
  { label: 'llama.cpp', name: 'llama.cpp', api: 'openai', url: 'http://localhost:8080/v1', key: 'rare' },
  { label: 'LM Studio', name: 'lmstudio', api: 'openai', url: 'http://localhost:1234/v1', key: 'rare' },
  { label: 'Another OpenAI-Compatible Server', api: 'openai', url: '', key: 'optional' },
];

function hosted(label: string, api: Service['api'], url: string): Service {
  return { label, name: label.toLowerCase(), api, url, key: 'required' };
}
