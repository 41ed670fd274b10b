import type { Checkpoint } from '../model/checkpoint';
import type { Span } from '../model/ranges';
import type { Item } from '../text/item';
import { mentionsOf } from './paths';
import type { PieceFeatures } from './pieceFeatures';
import { isQuestion } from './query';
import type { RankedFile } from './rankFiles';
import { maxOf, rankBySignals, type Signal } from './signals';
import type { WeightedQuery } from './termIndex';

export interface PieceCandidate {
  readonly file: Item;
  readonly rankedFile: RankedFile;
  /** How far its file's score is below the best. */
  readonly fileScoreGap: number;
  readonly features: PieceFeatures;
  /** 1 if it holds a line that the task cites, and less with the distance. */
  readonly nearCitation: number;
  /** The share of its lines that are comments; none count for a question. */
  readonly comments: number;
}

/** The weights are fitted to past fixes, as docs/benchmarks.md tells, but for `cited`: few of them cite a line. */
const SIGNALS = {
  file: { weight: -0.85, value: ({ fileScoreGap }) => fileScoreGap },
  // A file's chance is spread over its tokens, and its text counts again below.
  fileSize: { weight: -0.55, value: ({ rankedFile }) => Math.log(rankedFile.candidate.tokens + 50) },
  fileText: { weight: -1.7, relative: true, value: ({ rankedFile }) => rankedFile.candidate.text },

  text: { weight: 2.35, relative: true, value: ({ features }) => Math.sqrt(features.text) },
  names: { weight: 0.45, relative: true, value: ({ features }) => features.names },
  near: { weight: 0.9, value: ({ features }) => features.near },
  far: { weight: 1.05, relative: true, value: ({ features }) => features.far },
  cited: { weight: 5, value: ({ nearCitation }) => nearCitation },

  ownerText: { weight: 1.05, relative: true, value: ({ features }) => features.owner?.text ?? features.text },
  inName: { weight: 0.55, relative: true, value: ({ features }) => features.owner?.inName ?? 0 },
  shareOfName: { weight: 0.5, value: ({ features }) => features.owner?.shareOfName ?? 0 },
  named: { weight: 0.7, value: ({ features }) => (features.owner?.isNamed ? 1 : 0) },
  inOuterName: { weight: 0.45, relative: true, value: ({ features }) => features.inOuterName },
  outerNamed: { weight: 0.85, value: ({ features }) => Number(features.isOuterNamed) },
  // Makes up for the names that lines outside any definition cannot match.
  ownerless: { weight: 0.8, value: ({ features }) => (features.owner ? 0 : 1) },

  size: { weight: -0.5, value: ({ features }) => Math.log(features.piece.tokens + 10) },
  comments: { weight: -1, value: ({ comments }) => comments },
  onlyComments: { weight: -1.2, value: ({ comments }) => Number(comments > 0.9) },
  logic: { weight: 1.4, value: ({ features }) => Math.sqrt(features.piece.logic) },
  importsOfBestFile: {
    weight: 0.75,
    value: ({ features, fileScoreGap }) => (features.piece.isImports ? Math.exp(-fileScoreGap) : 0),
  },
} satisfies Record<string, Signal<PieceCandidate>>;

/** At this distance a citation counts half. */
const CITATION_HALF_DISTANCE = 12;

/** Every piece of the files, by the chance that a token of it is needed. */
export async function rankPieces(
  files: readonly RankedFile[],
  search: WeightedQuery,
  featuresOf: (file: Item) => readonly PieceFeatures[],
  checkpoint: Checkpoint,
): Promise<PieceCandidate[]> {
  const wantsComments = isQuestion(search.query.subject);
  const candidates: PieceCandidate[] = [];
  for (const rankedFile of files) {
    await checkpoint();
    const { file } = rankedFile.candidate;
    const fileScoreGap = (files[0]?.score ?? 0) - rankedFile.score;
    const cited = mentionsOf(file.path, search.query).flatMap(({ line }) => line ?? []);
    for (const features of featuresOf(file)) {
      const nearCitation = maxOf(cited.map((line) => nearness(line, features.piece)));
      const comments = wantsComments ? 0 : features.piece.comments;
      candidates.push({ file, rankedFile, fileScoreGap, features, nearCitation, comments });
    }
  }
  return rankBySignals(candidates, SIGNALS).map(({ candidate }) => candidate);
}

function nearness(line: number, { start, end }: Span): number {
  return 1 / (1 + Math.max(0, start - line, line - end + 1) / CITATION_HALF_DISTANCE);
}
