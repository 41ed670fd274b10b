/** One file's import of another. Both paths start at the checkout and use `/`. */
export interface Import {
  readonly from: string;
  readonly to: string;
}

export interface Violation {
  /** What is wrong, such as `Cycle in src/engine/: cut/ → fit/ → cut/`. */
  readonly title: string;
  /** The imports to remove. */
  readonly imports: readonly Import[];
}

/** All the imports from one file or folder into one of its siblings. */
interface Edge {
  readonly parent: string;
  readonly from: string;
  readonly to: string;
  readonly imports: Import[];
}

const SERVICES = 'src/vscode/services/';
const FEATURES = 'src/vscode/features/';

export function findViolations(imports: readonly Import[]): Violation[] {
  const upward = imports.filter(({ from, to }) => from.startsWith(SERVICES) && to.startsWith(FEATURES));
  const cycles = findCycles(imports.filter((each) => !upward.includes(each)));
  if (upward.length === 0) return cycles;
  return [...cycles, { title: `${SERVICES} may not import ${FEATURES}`, imports: upward }];
}

/**
 * Finds the cycles among siblings, where a folder counts as one node. That covers cycles of files too: each shows
 * among the children of the deepest folder that holds all of its files.
 *
 * Edges are accepted from the most imports to the fewest, so a cycle is blamed on its lightest edge. Without the
 * imports that are blamed, no cycle is left.
 */
function findCycles(imports: readonly Import[]): Violation[] {
  const accepted = new Map<string, string[]>();
  const cycles: Violation[] = [];
  for (const edge of siblingEdges(imports).sort((a, b) => b.imports.length - a.imports.length)) {
    const wayBack = shortestPath(accepted, edge.to, edge.from);
    if (wayBack) {
      const names = [edge.from, ...wayBack].map((node) => node.slice(edge.parent.length));
      cycles.push({ title: `Cycle in ${edge.parent}: ${names.join(' → ')}`, imports: edge.imports });
    } else {
      accepted.set(edge.from, [...(accepted.get(edge.from) ?? []), edge.to]);
    }
  }
  return cycles.sort((a, b) => a.title.localeCompare(b.title));
}

function siblingEdges(imports: readonly Import[]): Edge[] {
  const edges = new Map<string, Edge>();
  for (const each of imports) {
    // A folder's name keeps its slash: `src/`, `engine/`, `fit.ts`.
    const fromNames = each.from.split(/(?<=\/)/);
    const toNames = each.to.split(/(?<=\/)/);
    const depth = fromNames.findIndex((name, index) => name !== toNames[index] || !name.endsWith('/'));
    const parent = fromNames.slice(0, depth).join('');
    const from = fromNames.slice(0, depth + 1).join('');
    const to = toNames.slice(0, depth + 1).join('');
    const key = `${from}\n${to}`;
    const edge = edges.get(key) ?? { parent, from, to, imports: [] };
    edge.imports.push(each);
    edges.set(key, edge);
  }
  return [...edges.values()];
}

function shortestPath(
  graph: ReadonlyMap<string, string[]>,
  start: string,
  end: string,
): string[] | undefined {
  // A map's loop also visits what is added during it, which makes this search breadth-first.
  const paths = new Map([[start, [start]]]);
  for (const [node, path] of paths) {
    for (const next of graph.get(node) ?? []) if (!paths.has(next)) paths.set(next, [...path, next]);
  }
  return paths.get(end);
}

/** The imports among the files under `folder`/src, those of types included. */
export async function readImports(folder: string): Promise<Import[]> {
  const { cruise } = await import('dependency-cruiser');
  const { output } = await cruise(['src'], {
    baseDir: folder,
    includeOnly: '^src/',
    tsPreCompilationDeps: true,
  });
  if (typeof output === 'string' || output.modules.length === 0) throw new Error('Found no module in src/.');
  return output.modules.flatMap(({ source, dependencies }) =>
    dependencies.map(({ resolved }) => ({ from: source, to: resolved })),
  );
}
