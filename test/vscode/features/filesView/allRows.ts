import { childNodes, topNodes } from '../../../../src/vscode/features/filesView/treeModel';

/** The tree with every folder open. */
export async function allRows(fit, order = 'name') {
  const rows = [];
  async function walk(nodes, indent) {
    for (const node of nodes) {
      rows.push({ node, indent });
      if (node.kind === 'folder') await walk(await childNodes(node, order), `${indent}  `);
    }
  }
  await walk(await topNodes(fit, order), '');
  return rows;
}
