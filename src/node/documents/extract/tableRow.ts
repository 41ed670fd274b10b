/** One line of a Markdown table, without the empty cells at its end; '' if all are empty. */
export function tableRow(cells: readonly string[]): string {
  const used = cells.slice(0, cells.findLastIndex((cell) => cell !== '') + 1);
  const escaped = used.map((cell) => cell.replaceAll('|', '\\|').replace(/[\r\n]+/g, ' '));
  return used.length === 0 ? '' : `| ${escaped.join(' | ')} |`;
}
