// `npm run generate`: rewrites the files that follow from definitions in src/.
import { writeFile } from 'node:fs/promises';
import { GENERATED_FILES, generatedText } from './generatedFiles';
import { runScript } from './runScript';

runScript(async () => {
  for (const file of GENERATED_FILES) await writeFile(file.path, await generatedText(file));
});
