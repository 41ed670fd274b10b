import type { Command } from 'commander';
import { type Model, tokenizerOf } from '../../engine/budget/model';
import { DEFAULT_MODEL_ID, MODELS, MODELS_AS_OF } from '../../engine/budget/modelTable';
import { grouped } from '../../engine/model/numbers';
import { write } from '../output';

const HEADER = ['MODEL', 'WINDOW', 'INPUT', 'OUTPUT', 'COUNTS'];

export function addModelsCommand(program: Command): void {
  program.command('models').description('List the models and their limits.').action(listModels);
}

async function listModels(): Promise<void> {
  const rows = [HEADER, ...MODELS.map(cellsOf)];
  const widths = HEADER.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const align = (cell: string, column: number): string => {
    const isNumber = column > 0 && column < HEADER.length - 1;
    return isNumber ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  };
  const table = rows.map((row) => row.map(align).join('  ').trimEnd()).join('\n');
  await write('-', `${table}\n\nAs of ${MODELS_AS_OF}. The default is ${DEFAULT_MODEL_ID}.\n`);
}

function cellsOf(model: Model): string[] {
  const { encoding, factor, exact } = tokenizerOf(model);
  const counts = exact ? encoding : `≈ ${encoding} × ${factor}`;
  return [model.id, grouped(model.window), grouped(model.inputLimit), grouped(model.outputLimit), counts];
}
