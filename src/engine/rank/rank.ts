import type { Ranker } from './passage';

export const rankPassages: Ranker = () => Promise.resolve([]);
