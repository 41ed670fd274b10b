// `npm run check:layers [-- FOLDER…]`: refuses import cycles in src/, and lists the imports that close them.
import { findViolations, readImports } from './layers';
import { ROOT } from './paths';
import { runScript } from './runScript';

runScript(async () => {
  const imports = await readImports(ROOT);
  const folders = process.argv.slice(2);
  const unknown = folders.find((folder) => !imports.some(({ from }) => from.startsWith(folder)));
  if (unknown !== undefined)
    throw new Error(`No import starts in ${unknown}. Name a folder such as src/node.`);

  const isShown = (file: string): boolean =>
    folders.length === 0 || folders.some((folder) => file.startsWith(folder));
  const violations = findViolations(imports).filter((each) => each.imports.some(({ from }) => isShown(from)));
  for (const violation of violations) {
    console.log(violation.title);
    for (const { from, to } of violation.imports) console.log(`    ${from} imports ${to}`);
  }
  const count = violations.flatMap((violation) => violation.imports).length;
  if (count > 0) throw new Error(`\nImports that run against the layers: ${count}`);
});
