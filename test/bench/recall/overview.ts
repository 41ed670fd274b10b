// With no task: how many of the definitions that the next commits changed does a pack show?
import { DEFAULT_SETTINGS } from '../../../src/engine/model/options';
import { LocalPacker } from '../../../src/node/packer/localPacker';
import { loadCounter } from '../../../src/node/platform/vocabulary';
import { git, GitTree } from './git';
import { type Options, TOKENIZER, WHOLE_TREE } from './measure';
import { CODE, type Kept, TEST } from './tasks';

export interface Definition {
  path: string;
  name: string;
  /** Of its header, from 1. */
  line: number;
}

const COMMITS = 400;

// The benchmark finds definitions in its own way, so that a change to the product's cannot change the answers.
const HEADERS = [
  /^\s*(?:[\w()@]+ )*?(?:def|class|fn|fun|function\*?|interface|struct|enum|trait|protocol|module) (?:self\.)?(\w+)/,
  /^\s*(?:[\w@]+ )*func (?:\([^)]*\) )?(\w+)/,
  /^(?:export |pub )?type (\w+)/,
  /^(?:export )?const (\w+)\b.*(?:=>|\(|function.*)(?: \{)?$/,
  // A method, or a function after its return type.
  /^\s*(?!.*\b(?:if|for|while|switch|catch|return|else|new|match|func|function)\b)(?:[\w<>[\],.?:*&]+ +)*[*&#]?(\w+)(?:<.*>)?\([^;]*\)[^;=()]*\{$/,
  /^(?:\w[\w<>:*&]* +)+\**(\w+)\([^;]*$/,
];
const COMMENT = /^\s*(?:\/\/|\/?\*|#)/;

/** The number of changed definitions, and by budget the share that is shown and the share of markers and tags. */
export async function measureOverview(repository: string, before: string, { budgets, assets }: Options) {
  const history = git(repository, ['rev-list', '--first-parent', `--before=${before}T00:00:00Z`, 'HEAD']);
  const commits = String(history).split('\n');
  if (!commits[COMMITS]) throw new Error(`${repository} has too few commits before ${before}.`);
  const changed = changedDefinitions(repository, commits[COMMITS], commits[0]);
  if (changed.length === 0) throw new Error(`${repository} has no changed definition before ${before}.`);

  const tree = new GitTree(repository);
  tree.moveTo(commits[COMMITS]);
  const packer = new LocalPacker({ fileSystem: tree, assets });
  const counter = loadCounter(assets, TOKENIZER.encoding);
  const recalls: number[] = [];
  const overheads: number[] = [];
  for (const budget of budgets) {
    const settings = { ...DEFAULT_SETTINGS, tokenizer: TOKENIZER, budget };
    const { text = '', report, problem } = await packer.pack({ ...WHOLE_TREE, settings });
    if (problem) throw new Error(`${repository}: ${problem.message}`);
    recalls.push(shownShare(changed, text, new Map(report.files.map(({ path, kept }) => [path, kept]))));
    const overhead = text.match(/^(?:\[+lines? [\d-]+ omitted\]+|<\/?file\b.*>)\n+/gm) ?? [];
    overheads.push(counter.count(overhead.join('')) / report.tokens);
  }
  return { definitions: changed.length, recalls, overheads };
}

/** Those of `base` that differ in `head`. A file that was deleted has none. */
export function changedDefinitions(repository: string, base: string, head: string): Definition[] {
  const diff = String(git(repository, ['diff-tree', '-r', '-M', '-U0', '--diff-filter=MR', base, head]));
  return diff.split(/^diff --git /m).flatMap((patch) => {
    const path = /^--- a\/(.*?)\t?$/m.exec(patch)?.[1];
    if (!path || !CODE.test(path) || TEST.test(path.toLowerCase())) return [];
    const changedLines = [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? /gm)].flatMap(([, first, count = '1']) =>
      Array.from({ length: Math.max(1, Number(count)) }, (_, at) => Number(first) + at),
    );
    const owners = ownersByLine(path, String(git(repository, ['cat-file', 'blob', `${base}:${path}`])));
    return [...new Set(changedLines.flatMap((line) => owners[line - 1] ?? []))];
  });
}

/** For each line of code, the innermost definition that it opens or is indented under. */
export function ownersByLine(path: string, text: string): (Definition | undefined)[] {
  const open: { indent: number; definition: Definition }[] = [];
  return text.split(/\r?\n/).map((line, at) => {
    const indent = line.search(/\S/);
    if (indent < 0 || COMMENT.test(line)) return undefined;
    if (!/^\s*[{)]/.test(line)) while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const name = HEADERS.map((header) => header.exec(line.slice(0, 200))?.[1]).find(Boolean);
    if (name) open.push({ indent, definition: { path, name, line: at + 1 } });
    return open.at(-1)?.definition;
  });
}

/** A definition is shown if its header is kept, or if its file's line in the map names it. */
export function shownShare(definitions: Definition[], pack: string, kept: Kept): number {
  const named = new Map<string, string[]>();
  const folders: string[] = [];
  for (const line of /^<map>\n([^]*?)^<\/map>/m.exec(pack)?.[1].split('\n') ?? []) {
    const depth = Math.max(0, line.search(/\S/)) / 2;
    const [entry, symbols = ''] = line.trim().split(/: (.*)/);
    folders[depth] = entry;
    named.set(folders.slice(0, depth + 1).join(''), symbols.split(/\W+/));
  }
  const isShown = ({ path, name, line }: Definition) =>
    named.get(path)?.includes(name) || kept.get(path)?.some(([first, last]) => first <= line && line <= last);
  return definitions.filter(isShown).length / definitions.length;
}
