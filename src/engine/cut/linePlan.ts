// What to keep of one line that is too long to keep whole. All spans here are of characters.
import type { Span } from '../model/ranges';
import { ELEMENT_STEP, KEY_STEP } from './dataPlan';

/** Spans to keep together, such as an opening bracket and its closer. The nearest steps are taken first. */
export interface LineStep {
  readonly spans: readonly Span[];
  readonly distance: number;
}

/** A key with its value, or an element, from the comma before it. */
interface JsonMember extends Span {
  /** Just after the opening bracket, if its value is an object or a list. */
  readonly headEnd?: number;
  /** Infinite for those that come too late among their siblings to show anything of the shape. */
  readonly distance: number;
}

interface OpenValue {
  readonly start: number;
  readonly headEnd: number;
  readonly distance: number;
  readonly isList: boolean;
  children: number;
  /** Undefined once the current child has been reported. */
  childStart: number | undefined;
}

/** JSON may follow a few words, as in a log or an assignment, and a few characters may follow it. */
const JSON_START = /\{\s*"|\[\s*[[{"]|\[\s*-?[\d.]+\s*,/;
const MAX_TEXT_AROUND_JSON = 200;
const MAX_SIBLINGS = 500;
/** A member up to this length is kept whole or not at all, and of a longer string so much is kept at first. */
const SMALL_MEMBER_LENGTH = 100;
const MATCHED_MEMBER_LENGTH = 400;
const LINE_START_LENGTH = 60;
/** How far the text around a match reaches, step by step. */
const MATCH_RADII = [0, 60, 200, 600, 2_000];
const MATCH_STEP = 0.5;

/** The `matches` of a task with ever more around them, and the shape of JSON. The rest is read from its start. */
export function linePlan(line: string, matches: readonly Span[]): LineStep[] {
  const steps = jsonSteps(line, matches) ?? textSteps(line, matches);
  return steps.sort((a, b) => a.distance - b.distance);
}

function textSteps(line: string, matches: readonly Span[]): LineStep[] {
  if (matches.length === 0) return [];
  const start = { spans: [widened(line, { start: 0, end: 0 }, LINE_START_LENGTH)], distance: 1.1 };
  return [start, ...matches.flatMap((match, place) => stepsAround(line, match, place))];
}

function stepsAround(line: string, match: Span, place: number): LineStep[] {
  return MATCH_RADII.map((radius, round) => ({
    spans: [widened(line, match, radius)],
    distance: place * MATCH_STEP + round * round,
  }));
}

/** On to the end of a word, if that is near. */
function widened(line: string, { start, end }: Span, radius: number): Span {
  const [from, to] = [Math.max(0, start - radius), Math.min(line.length, end + radius)];
  return {
    start: from - (/\w*$/.exec(line.slice(Math.max(0, from - 30), from))?.[0].length ?? 0),
    end: to + (/^\w*/.exec(line.slice(to, to + 30))?.[0].length ?? 0),
  };
}

/** In the order of `dataPlan`. A match brings its record, and the keys that lead to it. */
function jsonSteps(line: string, matches: readonly Span[]): LineStep[] | undefined {
  const shape: JsonMember[] = [];
  const around = matches.map((): JsonMember[] => []);
  const end = scanJson(line, (member) => {
    matches.forEach(({ start, end }, at) => {
      if (member.start < end && start < member.end) around[at]?.push(member);
    });
    if (member.distance === Infinity) return;
    if (lengthOf(member) <= SMALL_MEMBER_LENGTH)
      while ((shape.at(-1)?.start ?? -1) >= member.start) shape.pop();
    shape.push(member);
  });
  if (end === undefined || line.length - end > MAX_TEXT_AROUND_JSON) return undefined;

  const matchSteps = matches.flatMap((match, place) => {
    const members = around[place] ?? [];
    const isInLongString = members.some((one) => !one.headEnd && lengthOf(one) > MATCHED_MEMBER_LENGTH);
    const spans = members.flatMap((member) => outlineOf(member, MATCHED_MEMBER_LENGTH));
    const nearText = stepsAround(line, match, place).slice(0, isInLongString ? undefined : 1);
    return [...nearText, { spans, distance: place * MATCH_STEP }];
  });
  return [
    ...matchSteps,
    { spans: [{ start: end, end: line.length }], distance: 0 },
    ...shape.map((member) => ({ spans: outlineOf(member, SMALL_MEMBER_LENGTH), distance: member.distance })),
  ];
}

/** All of a short member; of a longer one its start and its closing bracket or quote. */
function outlineOf(member: JsonMember, maxLength: number): Span[] {
  const { start, end, headEnd = start + SMALL_MEMBER_LENGTH } = member;
  if (lengthOf(member) <= maxLength) return [member];
  return [
    { start, end: headEnd },
    { start: end - 1, end },
  ];
}

function lengthOf({ start, end }: Span): number {
  return end - start;
}

/** Visits each member after those inside it. Gives the end of the outermost value, if there is one. */
function scanJson(line: string, visit: (member: JsonMember) => void): number | undefined {
  const open: OpenValue[] = [];
  const first = line.slice(0, MAX_TEXT_AROUND_JSON).search(JSON_START);
  for (let at = first; at >= 0 && at < line.length; at++) {
    const character = line[at];
    const parent = open.at(-1);
    if (character === '"') {
      for (at++; at < line.length && line[at] !== '"'; at++) if (line[at] === '\\') at++;
    } else if (character === '[' || character === '{') {
      open.push({
        start: parent ? (parent.childStart ?? at) : 0,
        headEnd: at + 1,
        distance: parent ? childDistance(parent) : 0,
        isList: character === '[',
        children: 0,
        childStart: at + 1,
      });
      if (parent) parent.childStart = undefined;
    } else if (parent && (character === ',' || character === ']' || character === '}')) {
      const { start, headEnd, distance, childStart = at } = parent;
      if (childStart < at) visit({ start: childStart, end: at, distance: childDistance(parent) });
      parent.children++;
      parent.childStart = at;
      if (character === ',') continue;
      visit({ start, headEnd, end: at + 1, distance });
      open.pop();
      if (open.length === 0) return at + 1;
    }
  }
  return undefined;
}

function childDistance({ distance, children, isList }: OpenValue): number {
  return children > MAX_SIBLINGS ? Infinity : distance + 1 + children * (isList ? ELEMENT_STEP : KEY_STEP);
}
