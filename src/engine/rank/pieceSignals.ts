import { absolute, relative, type Signals } from './model';
import type { PieceFeatures } from './pieceFeatures';

const CONSTRUCTOR = /^(?:__init__|__new__|__construct|constructor|initialize|new|New\w*)$/;

/** What a piece says of itself. The ranker adds the signals of its file. */
export const PIECE_SIGNALS: Signals<PieceFeatures> = {
  text: relative(({ text }) => Math.sqrt(text.all)),
  title: relative(({ text }) => text.title),
  prose: relative(({ text }) => text.prose),
  code: relative(({ text }) => text.code),
  trace: relative(({ text }) => text.trace),
  names: relative(({ text }) => Math.sqrt(text.names)),
  pairs: relative(({ text }) => Math.sqrt(text.pairs)),
  withinFile: absolute(({ withinFile }) => withinFile),
  bestLine: relative(({ bestLine }) => bestLine),
  quotedLines: absolute(({ quotedLines }) => Math.min(2, Math.sqrt(quotedLines))),
  near: relative(({ near }) => near),
  nearWithinFile: absolute(({ nearWithinFile }) => nearWithinFile),
  far: relative(({ far }) => far),
  cited: absolute(({ nearCitation }) => nearCitation),
  citedInInstalledCopy: absolute(({ nearInstalledCitation }) => nearInstalledCitation),

  ownerText: relative(({ owner, text }) => owner?.text ?? text.all),
  ownerTitle: relative(({ owner, text }) => owner?.title ?? text.title),
  ownerHeader: relative(({ owner }) => owner?.header ?? 0),
  ownerDoc: relative(({ owner }) => owner?.doc ?? 0),
  inName: relative(({ owner }) => owner?.inName ?? 0),
  shareOfName: absolute(({ owner }) => owner?.shareOfName),
  named: absolute(({ owner }) => owner?.named),
  namedAndRare: absolute(({ owner }) => owner?.namedAndRare),
  namedAsCode: absolute(({ owner }) => owner?.isNamedAsCode),
  qualified: absolute(({ isQualified }) => isQualified),
  frame: relative(({ owner }) => owner?.frame ?? 0),

  outerText: relative(({ outer, owner }) => (outer ?? owner)?.text ?? 0),
  outerDoc: relative(({ outer }) => (outer ? outer.doc + outer.header : 0)),
  inOuterName: relative(({ outer }) => outer?.inName ?? 0),
  shareOfOuterName: absolute(({ outer }) => outer?.shareOfName),
  outerNamed: absolute(({ outer }) => outer?.namedAndRare),

  size: absolute(({ piece }) => Math.log(piece.tokens + 10)),
  ownerSize: absolute(({ piece, owner }) => Math.log((owner ?? piece).tokens + 10)),
  ownerless: absolute(({ owner }) => !owner),
  isMember: absolute(({ outer }) => !!outer),
  hasMembers: absolute(({ owner }) => owner?.hasMembers),
  hasHeader: absolute(({ piece, owner }) => {
    const line = owner?.section.header?.start ?? -1;
    return piece.start <= line && line < piece.end;
  }),
  endsOwner: absolute(({ piece, owner }) => piece.end === owner?.section.end),
  isPrivate: absolute(({ owner }) => owner?.name.startsWith('_') && !owner.name.endsWith('_')),
  isConstructor: absolute(
    ({ owner, outer }) => owner && (owner.name === outer?.name || CONSTRUCTOR.test(owner.name)),
  ),
  isInlineTest: absolute(({ owner, outer }) => owner?.isTest || outer?.isTest),
  comments: absolute(({ piece }) => piece.comments),
  onlyComments: absolute(({ piece }) => piece.comments > 0.9),
  logic: absolute(({ piece }) => Math.sqrt(piece.logic)),
  exits: absolute(({ piece }) => Math.sqrt(piece.exits)),
  listItems: absolute(({ piece }) => piece.listItems),
  isImports: absolute(({ piece }) => piece.isImports),
};
