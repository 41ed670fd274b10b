// `npm run package`: writes the VSIX.
import path from 'node:path';
import manifest from '../package.json';
import { writeVsix } from './build/vsix';
import { ROOT } from './paths';
import { runScript } from './runScript';

runScript(() => writeVsix(path.join(ROOT, `${manifest.name}-${manifest.version}.vsix`)));
