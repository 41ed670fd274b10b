// Reads LiteLLM's catalogue of models into the source of our table.
import type { Model } from '../src/engine/budget/model';
import { arrayAt, countAt, isRecord, stringAt } from '../src/providers/json';

/** The catalogue's name for each vendor's own API. Other hosts have other limits, prices and dates. */
const PROVIDERS: Readonly<Record<string, string>> = {
  OpenAI: 'openai',
  Anthropic: 'anthropic',
  Google: 'gemini',
  Meta: 'meta',
  Alibaba: 'dashscope',
  DeepSeek: 'deepseek',
  Mistral: 'mistral',
  xAI: 'xai',
  Moonshot: 'moonshot',
  'Z.ai': 'zai',
};
/** Dated snapshots, aliases, fine-tunes and models for other media. */
const VARIANT = /\d{4}|latest|preview|beta|^ft:|audio|realtime|search|tts/;

/**
 * Takes price steps and retirement days from the catalogue, and limits where they are lower than ours. A higher limit
 * or a new model is only noted: it needs a second source, a window and a tokenizer. No row is ever removed.
 */
export function refreshTable(
  table: string,
  models: readonly Model[],
  catalogue: unknown,
  today: string,
): { source: string; notes: string[] } {
  const notes: string[] = [];
  let source = table.replace(/(?<=MODELS_AS_OF = ')[^']*/, today);
  let found = 0;
  for (const [vendor, provider] of Object.entries(PROVIDERS)) {
    const entries = entriesOf(catalogue, provider);
    found += entries.size;
    for (const model of models.filter((other) => other.vendor === vendor)) {
      const entry = entries.get(model.id);
      if (entry) source = withRow(source, refreshed(model, entry, notes));
      else notes.push(`${model.id}: not in the catalogue`);
    }
    const missing = [...entries]
      .filter(([id, entry]) => !VARIANT.test(id) && !stringAt(entry, 'deprecation_date'))
      .flatMap(([id]) => (models.some((model) => model.id === id) ? [] : id));
    if (missing.length > 0) notes.push(`${vendor} also has: ${missing.join(', ')}`);
  }
  if (found === 0) throw new Error("This is not LiteLLM's catalogue: it lists no chat model.");
  return { source, notes };
}

function entriesOf(catalogue: unknown, provider: string): Map<string, object> {
  const entries = new Map<string, object>();
  for (const [key, entry] of Object.entries(isRecord(catalogue) ? catalogue : {})) {
    const isChat = ['chat', 'responses'].includes(stringAt(entry, 'mode') ?? '');
    if (isRecord(entry) && isChat && entry.litellm_provider === provider)
      entries.set(key.replace(`${provider}/`, ''), entry);
  }
  return entries;
}

function refreshed(model: Model, entry: object, notes: string[]): Model {
  const lower = (ours: number, field: string): number => {
    const theirs = countAt(entry, field) ?? ours;
    if (theirs > ours) notes.push(`${model.id}: ${field} is ${theirs} there and ${ours} here`);
    return Math.min(ours, theirs);
  };
  return {
    ...model,
    inputLimit: lower(model.inputLimit, 'max_input_tokens'),
    outputLimit: lower(model.outputLimit, 'max_output_tokens'),
    priceStep: priceStepOf(entry),
    retires: /^\d{4}-\d\d-\d\d$/.exec(stringAt(entry, 'deprecation_date') ?? '')?.[0],
  };
}

/** The first step. The catalogue has it in a field's name, or as the start of a tier. */
function priceStepOf(entry: object): number | undefined {
  const steps = [
    ...Object.keys(entry).map(
      (field) => Number(/^input_cost_per_token_above_(\d+)k_tokens$/.exec(field)?.[1]) * 1_000,
    ),
    ...(arrayAt(entry, 'tiered_pricing') ?? []).map((tier) => Number(arrayAt(tier, 'range')?.[0])),
  ].filter((step) => step > 0);
  return steps.length > 0 ? Math.min(...steps) : undefined;
}

function withRow(source: string, model: Model): string {
  const { id, name, window, inputLimit, outputLimit, family, priceStep, retires } = model;
  const literal = (count: number): string => count.toLocaleString('en').replaceAll(',', '_');
  const terms = [priceStep && `priceStep: ${literal(priceStep)}`, retires && `retires: '${retires}'`].filter(
    Boolean,
  );
  const cells = [`'${id}'`, `'${name}'`, ...[window, inputLimit, outputLimit].map(literal), `'${family}'`];
  if (terms.length > 0) cells.push(`{ ${terms.join(', ')} }`);
  return source.replace(/\['([^']+)', .*\]/g, (row, rowId) => (rowId === id ? `[${cells.join(', ')}]` : row));
}
