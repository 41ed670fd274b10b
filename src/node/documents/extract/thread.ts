// Turns one document into text and ends. `Extractor` starts it, and stops it if it takes too much time or memory.
import { unzipSync, zipSync } from 'fflate';
import { parentPort, workerData } from 'node:worker_threads';
import type { DocumentFormat } from '../../../engine/model/report';
import { errorCode, type Skip } from '../../platform/fileSystem';
import { describeBytes, type Limits } from '../../platform/limits';
import { excelText } from './excel';
import { type Extracted, OLD_FORMAT, PASSWORD_PROTECTED, unreadable } from './formats';
import { pdfText } from './pdf';
import { wordText } from './word';

export interface ThreadData {
  readonly format: DocumentFormat;
  readonly bytes: Uint8Array;
  readonly limits: Limits;
}

/** The container of Office 97-2003, which later versions use only to encrypt. */
const COMPOUND_FILE = Buffer.from('d0cf11e0a1b11ae1', 'hex');

async function extract({ format, bytes, limits }: ThreadData): Promise<Extracted | Skip> {
  if (format === 'PDF') return pdfText(bytes);
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (file.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE))
    return file.includes('EncryptedPackage', 0, 'utf16le')
      ? PASSWORD_PROTECTED
      : unreadable(`it has ${OLD_FORMAT}`);
  const archive = withOnlyXml(bytes, limits.unpackedBytes);
  if (!archive) return tooLarge('it unpacks to', limits.unpackedBytes);
  return format === 'Word' ? wordText(Buffer.from(archive)) : excelText(archive);
}

/**
 * The archive without its pictures and uncompressed, or undefined if that is over `maxBytes`. No part is unpacked
 * beyond its stated size, so one that understates it cannot swell in the libraries.
 */
function withOnlyXml(archive: Uint8Array, maxBytes: number): Uint8Array | undefined {
  let total = 0;
  const parts = unzipSync(archive, {
    filter: ({ name, size, originalSize }) =>
      /\.(xml|rels)$/i.test(name) && (total += Math.max(size, originalSize)) <= maxBytes,
  });
  return total <= maxBytes ? zipSync(parts, { level: 0 }) : undefined;
}

function tooLarge(what: string, limit: number): Skip {
  return { reason: 'too-large', detail: `${what} over ${describeBytes(limit)}` };
}

async function answer(data: ThreadData): Promise<Extracted | Skip> {
  const tooMuchText = tooLarge('its text is', data.limits.fileBytes);
  try {
    const result = await extract(data);
    if ('reason' in result) return result;
    if (result.text === '') return unreadable('it has no text');
    return Buffer.byteLength(result.text) > data.limits.fileBytes ? tooMuchText : result;
  } catch (error) {
    if (errorCode(error) === 'MODULE_NOT_FOUND') throw error;
    if (error instanceof RangeError && error.message === 'Invalid string length') return tooMuchText;
    // A library's message may quote the document, which is not redacted yet.
    return unreadable(`it is damaged, or no ${data.format} file`);
  }
}

// PDF.js leaves promises rejected and unheard when it recovers from damage.
process.on('unhandledRejection', () => undefined);
answer(workerData as ThreadData).then(
  (result) => parentPort?.postMessage(result),
  () => process.exit(1),
);
