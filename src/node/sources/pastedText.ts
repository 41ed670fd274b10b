import { PickLoader, textInRequest } from './pickLoader';
import type { Source } from './source';

/** Text from the clipboard or from `--log`. The pick itself holds it. */
export const PASTED_TEXT: Source = {
  kind: 'text',
  createLoader: ({ store }) =>
    new PickLoader('text', (pick) => ({ read: ({ text }) => textInRequest(store, pick, text, 'output') })),
};
