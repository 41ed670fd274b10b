import { grouped } from '../../engine/model/numbers';
import type { Skip } from './fileSystem';
import { PackError } from './packError';

export interface Limits {
  readonly fileBytes: number;
  readonly totalBytes: number;
  readonly files: number;
  /** How much text stays in memory of files outside the live selection, such as those that tools read. */
  readonly unwatchedBytes: number;
}

const MB = 1024 * 1024;

export const LIMITS: Limits = {
  fileBytes: 50 * MB,
  totalBytes: 1024 * MB,
  files: 200_000,
  unwatchedBytes: 256 * MB,
};

export function checkFileCount(files: number, limits: Limits): void {
  if (files > limits.files) throw overLimit(`${grouped(limits.files)} files`);
}

export function checkTotalBytes(bytes: number, { totalBytes }: Limits): void {
  if (bytes > totalBytes) throw overLimit(`${describeBytes(totalBytes)} of text`);
}

export function skipIfTooLarge(bytes: number, { fileBytes }: Limits): Skip | undefined {
  if (bytes <= fileBytes) return undefined;
  return { reason: 'too-large', detail: `${describeBytes(bytes)}; the limit is ${describeBytes(fileBytes)}` };
}

function overLimit(what: string): PackError {
  const advice = 'Select less, or list large folders in .contextfitignore.';
  return new PackError(`The selection holds more than ${what}. ${advice}`, 'over-limit');
}

export function describeBytes(bytes: number): string {
  const [size, unit] = bytes >= 1024 * MB ? [1024 * MB, 'GB'] : [MB, 'MB'];
  return `${Math.ceil((bytes / size) * 10) / 10} ${unit}`;
}
