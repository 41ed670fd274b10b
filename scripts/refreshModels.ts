// `npm run refresh:models [FILE or URL]`: brings the model table up to date from LiteLLM's catalogue.
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { MODELS } from '../src/engine/budget/modelTable';
import { refreshTable } from './modelCatalogue';
import { ROOT } from './paths';
import { runScript } from './runScript';

const CATALOGUE =
  'https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json';
const TABLE = path.join(ROOT, 'src/engine/budget/modelTable.ts');

runScript(async () => {
  const catalogue: unknown = JSON.parse(await read(process.argv[2] ?? CATALOGUE));
  const today = new Date().toISOString().slice(0, 10);
  const { source, notes } = refreshTable(await readFile(TABLE, 'utf8'), MODELS, catalogue, today);
  await writeFile(TABLE, source);
  console.log(notes.join('\n'));
});

async function read(place: string): Promise<string> {
  if (!/^https?:/.test(place)) return readFile(place, 'utf8');
  const response = await fetch(place);
  if (!response.ok) throw new Error(`${place} answered HTTP ${response.status}.`);
  return response.text();
}
