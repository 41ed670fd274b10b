// Builds dist/. With --watch it keeps building.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
require('tsx/cjs');
const { build, watch } = require('./scripts/build/build.ts');
const { runScript } = require('./scripts/runScript.ts');

runScript(() => (process.argv.includes('--watch') ? watch() : build()));
