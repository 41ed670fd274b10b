import { grouped } from '../../engine/model/numbers';
import { PackError } from './packError';

export interface Limits {
  readonly fileBytes: number;
  readonly totalBytes: number;
  readonly files: number;
  /** How much text stays in memory of files outside the live selection, such as those that tools read. */
  readonly spareBytes: number;
}

const MB = 1024 * 1024;

export const LIMITS: Limits = {
  fileBytes: 50 * MB,
  totalBytes: 1024 * MB,
  files: 200_000,
  spareBytes: 256 * MB,
};

/** The selection has too many files or bytes to be read at all. */
export class OverLimit extends PackError {
  constructor(what: string) {
    super(
      `The selection holds more than ${what}. Select less, or list large folders in .contextfitignore.`,
      'over-limit',
    );
  }
}

export function checkFileCount(files: number, limits: Limits): void {
  if (files > limits.files) throw new OverLimit(`${grouped(limits.files)} files`);
}

export function describeBytes(bytes: number): string {
  const [size, unit] = bytes >= 1024 * MB ? [1024 * MB, 'GB'] : [MB, 'MB'];
  return `${Math.ceil((bytes / size) * 10) / 10} ${unit}`;
}
