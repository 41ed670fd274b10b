import type { Problem } from '../../engine/model/report';

/** There can be no pack of this selection. The message is one line for the user. */
export class PackError extends Error {
  constructor(
    message: string,
    readonly kind: Problem['kind'] = 'bad-source',
  ) {
    super(message);
  }
}
