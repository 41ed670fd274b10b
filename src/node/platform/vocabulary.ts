import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { memoize } from '../../engine/model/memoize';
import type { Counter, Encoding } from '../../engine/model/tokenizer';
import { createCounter } from '../../engine/tokens/createCounter';

const countersIn = memoize((folder: string) =>
  memoize((encoding: Encoding) => readCounter(resolve(folder, `${encoding}.bin`), encoding)),
);

/** The counter for `<assets>/vocab/<encoding>.bin`, which is read once. */
export function loadCounter(assets: string, encoding: Encoding): Counter {
  return countersIn(resolve(assets, 'vocab'))(encoding);
}

function readCounter(file: string, encoding: Encoding): Counter {
  try {
    return createCounter(encoding, readFileSync(file));
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === 'ENOENT' ? 'it is missing' : message;
    throw new Error(`Cannot load the vocabulary ${file}: ${reason}. Reinstall or rebuild Context Fit.`, {
      cause,
    });
  }
}
