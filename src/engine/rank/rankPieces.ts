import type { Span } from '../model/ranges';
import type { Item } from '../text/item';
import type { RankOptions } from './passage';
import { mentionsOf } from './paths';
import type { PieceFacts } from './pieceFacts';
import { isQuestion } from './query';
import type { RankedFile } from './rankFiles';
import type { Search } from './search';
import { highest, type Signal, weigh } from './signals';

export interface Candidate {
  readonly file: Item;
  readonly ofFile: RankedFile;
  /** How far its file's score is below the best. */
  readonly behind: number;
  readonly facts: PieceFacts;
  /** 1 if it holds a line that the task cites, and less with the distance. */
  readonly nearCitation: number;
  /** The share of its lines that are comments; none count for a question. */
  readonly comments: number;
}

/** The weights are fitted to past fixes, as docs/benchmarks.md tells, but for `cited`: few of them cite a line. */
const SIGNALS = {
  file: { weight: -0.85, of: ({ behind }) => behind },
  // A file's chance is spread over its tokens, and its text counts again below.
  fileSize: { weight: -0.55, of: ({ ofFile }) => Math.log(ofFile.candidate.tokens + 50) },
  fileText: { weight: -1.7, relative: true, of: ({ ofFile }) => ofFile.candidate.text },

  text: { weight: 2.35, relative: true, of: ({ facts }) => Math.sqrt(facts.text) },
  names: { weight: 0.45, relative: true, of: ({ facts }) => facts.names },
  near: { weight: 0.9, of: ({ facts }) => facts.near },
  far: { weight: 1.05, relative: true, of: ({ facts }) => facts.far },
  cited: { weight: 5, of: ({ nearCitation }) => nearCitation },

  ownerText: { weight: 1.05, relative: true, of: ({ facts }) => facts.owner?.text ?? facts.text },
  inName: { weight: 0.55, relative: true, of: ({ facts }) => facts.owner?.inName ?? 0 },
  shareOfName: { weight: 0.5, of: ({ facts }) => facts.owner?.shareOfName ?? 0 },
  named: { weight: 0.7, of: ({ facts }) => (facts.owner?.isNamed ? 1 : 0) },
  inOuterName: { weight: 0.45, relative: true, of: ({ facts }) => facts.inOuterName },
  outerNamed: { weight: 0.85, of: ({ facts }) => Number(facts.isOuterNamed) },
  // Makes up for the names that lines outside any definition cannot match.
  ownerless: { weight: 0.8, of: ({ facts }) => (facts.owner ? 0 : 1) },

  size: { weight: -0.5, of: ({ facts }) => Math.log(facts.piece.tokens + 10) },
  comments: { weight: -1, of: ({ comments }) => comments },
  onlyComments: { weight: -1.2, of: ({ comments }) => Number(comments > 0.9) },
  logic: { weight: 1.4, of: ({ facts }) => Math.sqrt(facts.piece.logic) },
  importsOfBestFile: {
    weight: 0.75,
    of: ({ facts, behind }) => (facts.piece.isImports ? Math.exp(-behind) : 0),
  },
} satisfies Record<string, Signal<Candidate>>;

/** At this distance a citation counts half. */
const CITATION_LINES = 12;

/** Every piece of the files, by the chance that a token of it is needed. */
export async function rankPieces(
  files: readonly RankedFile[],
  search: Search,
  factsOf: (file: Item) => readonly PieceFacts[],
  pause: RankOptions['pause'],
): Promise<Candidate[]> {
  const wantsComments = isQuestion(search.query.subject);
  const candidates: Candidate[] = [];
  for (const ofFile of files) {
    await pause();
    const { file } = ofFile.candidate;
    const behind = (files[0]?.score ?? 0) - ofFile.score;
    const cited = mentionsOf(file.path, search.query).flatMap(({ line }) => line ?? []);
    for (const facts of factsOf(file)) {
      const nearCitation = highest(cited.map((line) => nearness(line, facts.piece)));
      const comments = wantsComments ? 0 : facts.piece.comments;
      candidates.push({ file, ofFile, behind, facts, nearCitation, comments });
    }
  }
  return weigh(candidates, SIGNALS).map(({ candidate }) => candidate);
}

function nearness(line: number, { start, end }: Span): number {
  return 1 / (1 + Math.max(0, start - line, line - end + 1) / CITATION_LINES);
}
