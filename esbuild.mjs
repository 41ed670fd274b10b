// Builds dist/. With --watch it keeps building.
import { require } from 'tsx/cjs/api';

const { build, watch } = require('./scripts/build/build.ts', import.meta.url);
const { runScript } = require('./scripts/runScript.ts', import.meta.url);

runScript(() => (process.argv.includes('--watch') ? watch() : build()));
