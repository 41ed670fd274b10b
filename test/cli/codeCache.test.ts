import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { folderWith } from '../support/folders';
import { DIST } from '../support/product';

/** Prints what V8 made of the bytecode: false if it took it, true if it refused it, undefined if it got none. */
const SPY = `const vm = require('node:vm');
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    console.log(String(this.cachedDataRejected));
  }
};`;

function installed() {
  const folder = folderWith({ 'spy.cjs': SPY });
  const [cli, bundle, bytecode] = ['cli.js', 'commands.js', 'commands.bytecode'].map((name) => {
    fs.copyFileSync(join(DIST, name), join(folder, name));
    return join(folder, name);
  });
  const run = (...flags) =>
    execFileSync(process.execPath, [...flags, '-r', join(folder, 'spy.cjs'), cli, '--version'], {
      encoding: 'utf8',
    });
  return { bundle, bytecode, run };
}

test('the command starts from its bytecode, and from its source in a V8 that refuses that', () => {
  const { run } = installed();
  expect([run(), run('--no-opt')]).toEqual([`false\n${version}\n`, `true\n${version}\n`]);
});

test('bytecode that is damaged, cut off or missing is passed over', () => {
  const { bytecode, run } = installed();
  const whole = fs.readFileSync(bytecode);
  for (const bytes of [Buffer.from(whole).fill(7, 5_000, 5_100), whole.subarray(0, 9_000), '']) {
    fs.writeFileSync(bytecode, bytes);
    expect(run()).toBe(`undefined\n${version}\n`);
  }
  fs.rmSync(bytecode);
  expect(run()).toBe(`undefined\n${version}\n`);
});

test('a changed bundle of the same length runs as it now is', () => {
  const { bundle, run } = installed();
  const other = version.replace(/\d/g, '9');
  fs.writeFileSync(bundle, fs.readFileSync(bundle, 'utf8').replaceAll(`"${version}"`, `"${other}"`));
  expect(run()).toBe(`undefined\n${other}\n`);
});
