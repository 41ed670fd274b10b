import { grouped } from '../model/numbers';
import { type Model, TOKENIZER_FAMILIES } from './model';

const SETTING = 'contextFit.customModels';
const FIELDS = ['id', 'window', 'name', 'inputLimit', 'outputLimit', 'tokenizer'];
const EXAMPLE = '{ "id": "my-model", "window": 32768 }';

/** Reads the `contextFit.customModels` setting. Each bad entry is left out, with one line that says why. */
export function parseCustomModels(value: unknown): { models: Model[]; problems: string[] } {
  const models: Model[] = [];
  const problems: string[] = [];
  if (value === undefined || value === null) return { models, problems };
  if (!Array.isArray(value)) return { models, problems: [`${SETTING} must be a list like [${EXAMPLE}].`] };

  for (const [index, entry] of value.entries()) {
    const parsed = parseEntry(entry, models);
    if (typeof parsed === 'string')
      problems.push(`${SETTING}: ${label(entry, index)} is left out: ${parsed}.`);
    else models.push(parsed);
  }
  return { models, problems };
}

/** The model, or what is wrong with the entry. */
function parseEntry(entry: unknown, earlier: readonly Model[]): Model | string {
  if (!isRecord(entry)) return `it must be an object like ${EXAMPLE}`;
  // A misspelt "inputLimit" would otherwise give a budget that the model refuses.
  const stray = Object.keys(entry).find((field) => !FIELDS.includes(field));
  if (stray !== undefined) return `${JSON.stringify(stray)} is not one of the fields ${FIELDS.join(', ')}`;

  const { id, window, name = id, inputLimit = window, outputLimit = window, tokenizer = 'unknown' } = entry;
  if (!isLine(id)) return mustBe('id', 'one line of text', id);
  if (earlier.some((model) => model.id.toLowerCase() === id.trim().toLowerCase())) {
    return 'an earlier entry has the same id';
  }
  if (!isLine(name)) return mustBe('name', 'one line of text', name);
  if (!isCount(window, Infinity)) return mustBe('window', 'a whole number of tokens above 0', window);
  const withinWindow = `a whole number from 1 to the window (${grouped(window)})`;
  if (!isCount(inputLimit, window)) return mustBe('inputLimit', withinWindow, inputLimit);
  if (!isCount(outputLimit, window)) return mustBe('outputLimit', withinWindow, outputLimit);
  const family = TOKENIZER_FAMILIES.find((known) => known === tokenizer);
  if (!family) return mustBe('tokenizer', `one of ${TOKENIZER_FAMILIES.join(', ')}`, tokenizer);

  return { id: id.trim(), name: name.trim(), vendor: 'Custom', window, inputLimit, outputLimit, family };
}

function mustBe(field: string, expected: string, found: unknown): string {
  return found === undefined
    ? `"${field}" is missing`
    : `"${field}" must be ${expected}, not ${JSON.stringify(found)}`;
}

function label(entry: unknown, index: number): string {
  const position = `entry ${index + 1}`;
  return isRecord(entry) && isLine(entry.id) ? `${position} (${JSON.stringify(entry.id)})` : position;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isLine(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '' && !/\p{Cc}/u.test(value);
}

function isCount(value: unknown, most: number): value is number {
  return typeof value === 'number' && Number.isSafeInteger(value) && value >= 1 && value <= most;
}
