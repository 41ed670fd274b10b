// The `context-fit` command. It runs the bundle of `main.ts`, from its bytecode where that fits this Node.
import { join } from 'node:path';
import { CLI_BUNDLE, scriptOf } from './codeCache';

const bundle = join(__dirname, CLI_BUNDLE);
const run = scriptOf(bundle).runInThisContext() as (...moduleScope: unknown[]) => void;
const exported = {};
run(exported, require, { exports: exported }, bundle, __dirname);
