import { DEFAULT_SETTINGS } from '../../../src/engine/model/options';
import { add, EMPTY_SELECTION } from '../../../src/engine/selection/selection';
import { DocumentStore } from '../../../src/node/documents/documentStore';
import type { EmbeddingsEndpoint } from '../../../src/node/embeddings/reranker';
import { LocalPacker } from '../../../src/node/packer/localPacker';
import { LIMITS } from '../../../src/node/platform/limits';
import { loadCounter } from '../../../src/node/platform/vocabulary';
import { SelectionLoader } from '../../../src/node/sources/selectionLoader';
import type { Input } from '../../../src/node/sources/source';
import { BASELINES } from './baselines';
import { GitTree, ROOT } from './git';
import { type Kept, recallOf, type Task } from './tasks';

const PRODUCT = 'context-fit';
export const METHODS = [...Object.keys(BASELINES), PRODUCT];

export interface Options {
  methods: string[];
  budgets: number[];
  assets: string;
  embeddings?: EmbeddingsEndpoint;
}

export const WHOLE_TREE: Input = {
  selection: add(EMPTY_SELECTION, [ROOT]),
  workspace: { roots: [{ uri: ROOT, name: 'repository' }], trusted: false, unsaved: {} },
};
export const TOKENIZER = { encoding: 'o200k_base', factor: 1, exact: true } as const;

/** For each task in turn, its recall by method and then by budget. */
export async function* measure(repository: string, tasks: Task[], options: Options) {
  const { methods, budgets, assets, embeddings } = options;
  const tree = new GitTree(repository);
  const packer = new LocalPacker({ fileSystem: tree, assets });
  const loader = new SelectionLoader({
    store: new DocumentStore(tree, LIMITS),
    fileSystem: tree,
    limits: LIMITS,
  });
  const counter = loadCounter(assets, TOKENIZER.encoding);

  const byProduct = async (task: string) => {
    const kept: Kept[] = [];
    for (const budget of budgets) {
      const settings = { ...DEFAULT_SETTINGS, tokenizer: TOKENIZER, budget, task };
      const { report, problem, notices = [] } = await packer.pack({ ...WHOLE_TREE, settings, embeddings });
      // A notice means that something fell back, and the figure would be of another method.
      const trouble = problem?.message ?? notices[0];
      // A task too long for the budget keeps nothing, which is a result.
      if (trouble && problem?.kind !== 'cannot-fit') throw new Error(`${repository}: ${trouble}`);
      if (report.tokens > budget) throw new Error(`${repository}: a pack is over its budget.`);
      kept.push(new Map(report.files.map((file) => [file.path, file.kept])));
    }
    return kept;
  };
  const byBaseline = async (method: string, task: string) => {
    const { items } = await loader.load({ ...WHOLE_TREE, counter, fresh: true });
    return budgets.map(BASELINES[method](items, task, counter));
  };

  for (const task of tasks) {
    tree.moveTo(task.base);
    const recalls: number[][] = [];
    for (const method of methods) {
      const kept = await (method === PRODUCT ? byProduct(task.text) : byBaseline(method, task.text));
      recalls.push(kept.map((one) => recallOf(task.sites, one)));
    }
    yield { task, recalls };
  }
}
