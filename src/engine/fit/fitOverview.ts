// The pack of a project with no task: what it is, where it starts, and the names and signatures of its central code.
import { floorOf } from '../allocate/allocate';
import { FilePriority } from '../allocate/filePriority';
import { cutToFit } from '../cut/cutToFit';
import { ExcerptBuilder, type PlannedSpan } from '../cut/excerptBuilder';
import type { Excerpt } from '../cut/excerpt';

import type { Span } from '../model/ranges';
import { type CodeRanking, rankCode } from '../overview/centrality';
import type { DefinitionSummary } from '../text/definitions';
import { introductionOf, mainFunctionsOf, openingOf, readmeOf } from '../overview/introduction';
import { mapEntries, tokensToNameAll } from '../overview/mapEntries';
import { publicHeadersOf, signaturesOf } from '../overview/signatures';
import { isProgramSource, type Item } from '../text/item';
import { distributeBudget } from './distributeBudget';
import { type Draft, renderDraft, shrinkToFit } from './draft';
import { cutInputOf, type Excerpts, type FitContext, narrowContext, totalCost } from './fitContext';
import { packMap } from './packMap';

/** An overview is for a selection of at least so many files, and so many times the room. */
const MIN_FILES = 10;
const MIN_OVERRUN = 2;
const MIN_ROOM = 1_000;

/** Of the room, what files picked by name and saved sets may take before the overview. */
const CHOSEN_SHARE = 0.5;
/** Of the rest. Beyond `AMPLE_ROOM`, more names and signatures say less than bodies do, so their shares fall. */
const MAP_SHARE = 0.4;
const SIGNATURES_SHARE = 0.42;
const AMPLE_ROOM = 32_000;
/** With less than this for code, all of it goes to signatures. */
const SCARCE_ROOM = 6_000;
const AMPLE_ROOM_FACTOR = 1 / 3;
/** Each part's share of the room, and its most tokens. */
const README = [0.06, 2_500] as const;
const DESIGN = [0.05, 3_000] as const;
const MANIFEST = [0.02, 800] as const;
const ENTRY_POINT = [0.05, 1_500] as const;

/** A file gets signatures for each so many tokens of theirs, so that few files go deep. */
const TOKENS_PER_OUTLINED_FILE = 600;
/** So many files have all their public signatures kept before any body is. */
const CORE_FILES = 3;
const MAX_CONSECUTIVE_MISSES = 20;
/** The tax is over so many times its room, which leaves each file enough for whole bodies. */
const TAXED_OVERRUN = 1.5;
const MAX_UNSPENT_SHARE = 0.02;

/** Undefined unless the selection is a body of code that is far over `available`. */
export async function fitOverview(
  context: FitContext,
  alreadyKept: Excerpts,
  available: number,
): Promise<Draft | undefined> {
  const chosen = chosenFiles(context, available).filter((file) => !alreadyKept.has(file));
  const taken = new Set([...chosen, ...alreadyKept.keys()]);
  const files = taken.size > 0 ? context.files.filter((file) => !taken.has(file)) : context.files;
  if (context.hasMapOnly || available < MIN_ROOM || files.length < MIN_FILES) return undefined;
  let left = available * MIN_OVERRUN;
  if (!files.some((file) => (left -= context.maxExcerpt(file)?.cost ?? 0) < 0)) return undefined;
  const sources = files.filter(isProgramSource);
  const ranking = rankCode(sources, readmeOf(context.files));
  if (!ranking.files[0]?.centrality) return undefined;

  const chosenLimit = Math.floor(available * CHOSEN_SHARE);
  const ofChosen = await distributeBudget(
    narrowContext(context, chosen, chosenLimit),
    new Map(),
    chosenLimit,
  );
  const room = available - totalCost(context, ofChosen);
  const tapered = Math.min(room, AMPLE_ROOM + (room - AMPLE_ROOM) * AMPLE_ROOM_FACTOR);
  const central = ranking.files.map(({ file }) => file);
  const ranked = new Set(central);
  const code = [...central, ...sources.filter((file) => !ranked.has(file))];

  const introduction = await keepIntroduction(context, files, code, room);
  const maxMap = Math.min(tapered * MAP_SHARE, tokensToNameAll(ranking));
  const forCode = room - maxMap - totalCost(context, introduction);
  const outlines = await keepSignatures(
    context,
    ranking,
    introduction,
    Math.min(forCode, Math.max(SCARCE_ROOM, tapered * SIGNATURES_SHARE)),
    forCode,
  );
  const kept = new Map([...introduction, ...outlines]);
  const excerpts = new Map([...alreadyKept, ...ofChosen, ...kept]);

  const mapLimit = Math.floor(Math.min(tapered * MAP_SHARE, room - totalCost(context, kept)));
  const isShown = (file: Item, { section }: DefinitionSummary): boolean => {
    const { start } = section.header ?? section;
    return kept.get(file)?.kept.some(([first, last]) => first <= start + 1 && start < last) ?? false;
  };
  const entries = [
    ...[...excerpts.keys()].map((file) => ({ file })),
    ...mapEntries(ranking, isShown, mapLimit),
  ];
  const mapped = await shrinkToFit(mapLimit, context.limit, async (limit) =>
    renderDraft(context, await packMap(context, limit, true, [], entries), excerpts),
  );
  return (
    mapped &&
    shrinkToFit(context.limit - mapped.tokens, context.limit, async (tokens) =>
      renderDraft(context, mapped.map, await taxCodeFirst(context, code, excerpts, tokens)),
    )
  );
}

/** Taxes the first files of `code`. The other files get only what those leave. */
async function taxCodeFirst(
  context: FitContext,
  code: readonly Item[],
  kept: Excerpts,
  available: number,
): Promise<Excerpts> {
  const priority = new FilePriority(filesWithin(context, code, available * TAXED_OVERRUN, kept));
  const withCode = await distributeBudget({ ...context, priority }, kept, available);
  const left = available - totalCost(context, withCode) + totalCost(context, kept);
  return left > context.limit * MAX_UNSPENT_SHARE ? distributeBudget(context, withCode, left) : withCode;
}

/** Picks and sets come first. Too many picks to give each a floor, as from a glob, are a project like a folder. */
function chosenFiles({ specialItems, settings }: FitContext, available: number): Item[] {
  const hasFloors = specialItems.filter(({ picked }) => picked).length * floorOf(settings) < available;
  return specialItems.filter(({ picked, sets, lines }) => sets ?? lines ?? (picked && hasFloors));
}

/** The first of `files` that together have `tokens` beyond what is `kept`. */
function filesWithin(
  context: FitContext,
  files: readonly Item[],
  tokens: number,
  kept?: Excerpts,
): readonly Item[] {
  let left = tokens;
  const last = files.findIndex(
    (file) => (left -= (context.maxExcerpt(file)?.cost ?? 0) - (kept?.get(file)?.cost ?? 0)) < 0,
  );
  return last < 0 ? files : files.slice(0, last + 1);
}

async function keepIntroduction(
  context: FitContext,
  files: readonly Item[],
  code: readonly Item[],
  room: number,
): Promise<Excerpts> {
  const { readme, design, manifest, entryPoints } = introductionOf(files, code);
  const parts = [
    [readme, README],
    [design, DESIGN],
    [manifest, MANIFEST],
    ...entryPoints.map((file) => [file, ENTRY_POINT] as const),
  ] as const;
  const excerpts = new Map<Item, Excerpt>();
  for (const [file, [share, maxTokens]] of parts) {
    const max = file && context.maxExcerpt(file);
    if (!max) continue;
    const limit = Math.floor(Math.min(room * share, maxTokens));
    const input = await cutInputOf(context, file, false);
    const opening = new ExcerptBuilder(input);
    keepInOrder(
      opening,
      file.document.language.cut === 'prose' ? openingOf(file.document) : mainFunctionsOf(file.document),
      limit,
    );
    const excerpt =
      max.cost <= limit
        ? max
        : (opening.excerpt() ??
          cutToFit(input, {
            limit,
            counter: context.counter,
            granularity: 'sections',
            maxCuts: Math.max(3, limit / 80),
          }));
    if (excerpt) excerpts.set(file, excerpt);
  }
  return excerpts;
}

function keepInOrder(builder: ExcerptBuilder, spans: Iterable<Span>, limit: number): void {
  let misses = 0;
  for (const span of spans) if (!builder.keep(span, limit) && ++misses > 1) return;
}

/** The best signatures within `available`, and then all public ones of the most central files within `max`. */
async function keepSignatures(
  context: FitContext,
  ranking: CodeRanking,
  alreadyKept: Excerpts,
  available: number,
  max: number,
): Promise<Excerpts> {
  const outlined = ranking.files
    .filter(({ file }) => context.maxExcerpt(file))
    .slice(0, Math.ceil(available / TOKENS_PER_OUTLINED_FILE));
  const builders = new Map<Item, ExcerptBuilder>();
  let spent = 0;
  const keepAll = async (
    spans: readonly { file: Item; span: PlannedSpan }[],
    limit: number,
  ): Promise<void> => {
    let misses = 0;
    for (const { file, span } of spans) {
      const before = alreadyKept.get(file);
      if (before?.whole) continue;
      const builder =
        builders.get(file) ?? new ExcerptBuilder(await cutInputOf(context, file, false), before?.kept);
      const paid = builders.has(file) || before ? builder.cost + context.wrapperTokens(file) : 0;
      if (builder.keep(span, paid + limit - spent - context.wrapperTokens(file))) {
        builders.set(file, builder);
        spent += builder.cost + context.wrapperTokens(file) - paid;
        misses = 0;
      } else if (++misses > MAX_CONSECUTIVE_MISSES) return;
    }
  };
  const signatures = outlined.flatMap((central) =>
    signaturesOf(ranking, central, context.linesOf(central.file)).map((span) => ({
      file: central.file,
      span,
    })),
  );
  await keepAll(
    signatures.sort((a, b) => b.span.worth - a.span.worth),
    available,
  );
  const core = outlined.slice(0, CORE_FILES);
  await keepAll(
    core.flatMap((central) => publicHeadersOf(central).map((span) => ({ file: central.file, span }))),
    max,
  );
  return new Map(
    [...builders].flatMap(([file, builder]) => {
      const excerpt = builder.excerpt();
      return excerpt ? [[file, excerpt] as const] : [];
    }),
  );
}
