import { getSystemErrorMap } from 'node:util';
import { errorCode, errorMessage } from '../node/platform/fileSystem';
import { writeAtomically } from '../node/platform/writeAtomically';

/** To the file, or to standard output for `-`. */
export async function write(destination: string, text: string): Promise<void> {
  try {
    if (destination === '-') await writeStandardOutput(text);
    else writeAtomically(destination, text);
  } catch (error) {
    // The reader closed the pipe, as `| head` does.
    if (errorCode(error) === 'EPIPE') process.exit(0);
    const known = [...getSystemErrorMap().values()].find(([code]) => code === errorCode(error));
    const name = destination === '-' ? 'to standard output' : JSON.stringify(destination);
    throw new Error(`Cannot write ${name}: ${known?.[1] ?? errorMessage(error)}.`, { cause: error });
  }
}

/** To standard error. */
export function tell(lines: readonly string[]): void {
  process.stderr.write(lines.map((line) => `${line}\n`).join(''));
}

function writeStandardOutput(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.once('error', reject);
    process.stdout.write(text, (error) => (error ? reject(error) : resolve()));
  });
}
