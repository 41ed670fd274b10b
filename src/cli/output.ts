import { getSystemErrorMap } from 'node:util';
import { errorCode, errorMessage } from '../node/platform/fileSystem';
import { writeWhole } from '../node/platform/writeWhole';
import { EXIT_FAILED, Failure } from './failure';

/** To the file, or to standard output for `-`. */
export async function write(destination: string, text: string): Promise<void> {
  try {
    if (destination === '-') await writeStandardOutput(text);
    else writeWhole(destination, text);
  } catch (error) {
    // The reader has had enough, as with `| head`.
    if (errorCode(error) === 'EPIPE') process.exit(0);
    const known = [...getSystemErrorMap().values()].find(([code]) => code === errorCode(error));
    const name = destination === '-' ? 'to standard output' : JSON.stringify(destination);
    throw new Failure(`Cannot write ${name}: ${known?.[1] ?? errorMessage(error)}.`, EXIT_FAILED);
  }
}

export function tell(lines: readonly string[]): void {
  process.stderr.write(lines.map((line) => `${line}\n`).join(''));
}

function writeStandardOutput(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.once('error', reject);
    process.stdout.write(text, (error) => (error ? reject(error) : resolve()));
  });
}
