import { type Change, changed, type ChangedFile, linesOf } from './commits';
import { fenced, languageOf, type Pick, underPath } from './writing';

interface Block {
  start: number;
  end: number;
  changes: Change[];
}

/** Gives the rewrite of one line, from all the lines of its block and those of its search. */
type Sloppiness = (block: string[], search: string[]) => (line: string) => string;

const indentOf = (line: string) => /^[ \t]*/.exec(line)![0];
const eachIndent = (rewrite: (indent: string) => string) => (line: string) =>
  line.trim() === '' ? line : rewrite(indentOf(line)) + line.slice(indentOf(line).length);

const lost: Sloppiness = (block) => {
  const common = Math.min(...block.filter((line) => line.trim()).map((line) => indentOf(line).length));
  return eachIndent((indent) => indent.slice(common));
};
const deeper: Sloppiness = (block) =>
  eachIndent((indent) => (block.some((line) => line.startsWith('\t')) ? '\t' : '    ') + indent);
/** Tabs become spaces, four spaces two, and two spaces four. */
const otherUnit: Sloppiness = (block, search) => {
  // With no indented line to compare them with, new lines in another unit would be another edit, and as valid.
  if (!search.some((line) => /^[ \t]+\S/.test(line))) return (line) => line;
  const indents = block.filter((line) => line.trim()).map(indentOf);
  if (search.some((line) => line.startsWith('\t')))
    return eachIndent((indent) => indent.replaceAll('\t', '    '));
  if (indents.some((indent) => indent.includes('\t'))) return (line) => line;
  const scale = indents.every(({ length }) => length % 4 === 0) ? 0.5 : 2;
  return eachIndent(({ length }) => ' '.repeat(length * scale));
};

export function searchReplace(file: ChangedFile, pick: Pick, isSloppy: boolean): string {
  const path = file.to!;
  const lines = linesOf(file.before);
  const sloppiness = isSloppy ? pick(lost, lost, deeper, otherUnit) : undefined;
  const sides = file.from
    ? blocksOf(lines, file.changes, pick(0, 1, 2, 3)).map(({ start, end, changes }) => {
        const both = [lines.slice(start, end), changed(lines, changes, start, end)];
        return sloppiness ? both.map((side) => side.map(sloppiness(both.flat(), both[0]))) : both;
      })
    : [[[], linesOf(file.after)]];
  const blocks = sides.map(([before, after]) => [
    '<<<<<<< SEARCH',
    ...before,
    '=======',
    ...after,
    '>>>>>>> REPLACE',
  ]);
  return pick(
    () => underPath(path, blocks.flat(), pick),
    () => blocks.map((block) => underPath(path, block, pick)).join('\n\n'),
    () => blocks.map((block) => fenced([path, ...block], languageOf(path))).join('\n\n'),
  )();
}

/** Each change with its context, widened until it matches in one place only, as the prompt asks. */
function blocksOf(lines: string[], changes: Change[], context: number): Block[] {
  const isUnique = ({ start, end }: Block) => {
    const search = lines.slice(start, end);
    const matches = lines.filter((_, at) => search.every((line, offset) => lines[at + offset] === line));
    return search.some((line) => line.trim()) && matches.length === 1;
  };
  const widened = (block: Block, by: number): Block => ({
    ...block,
    start: Math.max(0, block.start - by),
    end: Math.min(lines.length, block.end + by),
  });
  const blocks: Block[] = [];
  for (const change of changes) {
    let block = widened({ ...change, changes: [change] }, context);
    while (!isUnique(block) && block.end - block.start < lines.length) block = widened(block, 1);
    while (blocks.length > 0 && blocks.at(-1)!.end >= block.start) {
      const last = blocks.pop()!;
      const [start, end] = [Math.min(last.start, block.start), Math.max(last.end, block.end)];
      block = { start, end, changes: [...last.changes, ...block.changes] };
    }
    blocks.push(block);
  }
  return blocks;
}
