// From a model's answer to the bytes that each file would get. Nothing is written here.
import { type Edit, Refusal } from '../../engine/edits/edit';
import { editFile } from '../../engine/edits/editFile';
import { parseAnswer } from '../../engine/edits/parse/answer';
import type { RefusedEdit } from '../../engine/edits/repairRequest';
import { splitLines } from '../../engine/edits/restore';
import { grouped, sum } from '../../engine/model/numbers';
import { joinRanges, type LineRange } from '../../engine/model/ranges';
import { isLeftOut } from '../../engine/selection/accessScope';
import { add, EMPTY_SELECTION } from '../../engine/selection/selection';
import { type AppliedAnswer, secretSourcesOf, type SentRecord, shortHash } from '../../engine/sent/record';
import { lineChanges } from '../../engine/text/lineDiff';
import { KnownSecrets } from '../documents/secrets/knownSecrets';
import { PackError } from '../platform/packError';
import { findInSelection } from '../sources/files/findFiles';
import { secretValuesAt } from '../sources/sharedSecrets';
import type { Input, SourceServices } from '../sources/source';
import { type EditableFile, openEditable } from './editableFile';
import { EditPaths, type NamedFile } from './editPaths';
import type { Write } from './writeAll';

export interface EditRequest extends Input {
  readonly answer: string;
  readonly sent: Pick<SentRecord, 'files' | 'applied' | 'secretsIn'>;
}

export interface EditPlan {
  readonly changes: readonly PlannedChange[];
  readonly refused: readonly RefusedEdit[];
  /** The paths of the files that are as the answer has them already. */
  readonly unchanged: readonly string[];
  /** How many code blocks were taken for examples. */
  readonly examples: number;
}

export interface PlannedChange extends NamedFile {
  readonly kind: 'change' | 'create' | 'delete' | 'move';
  readonly movedTo?: NamedFile;
  /** The real texts, secrets and all, for the user to review. */
  readonly before: string;
  readonly after: string;
  /** In lines. */
  readonly added: number;
  readonly removed: number;
  readonly writes: readonly Write[];
  readonly applied: AppliedAnswer;
}

/** All the edits to one file. */
interface FileEdits {
  readonly uri: string;
  readonly real: string;
  readonly edits: Edit[];
  movedTo?: string;
}

const MAX_ANSWER_LENGTH = 10_000_000;
const MAX_NEAR_LINES = 40;
const MAX_NEAR_LINE_LENGTH = 500;

/** Throws `PackError` for an answer that is too long. */
export async function planEdits(request: EditRequest, services: SourceServices): Promise<EditPlan> {
  const { answer, workspace, sent } = request;
  if (answer.length > MAX_ANSWER_LENGTH)
    throw new PackError(`The answer has more than ${grouped(MAX_ANSWER_LENGTH)} characters.`, 'over-limit');
  const roots = workspace.roots.map(({ uri }) => uri);
  const everything = { ...request, selection: add(EMPTY_SELECTION, roots) };
  // Exact paths work without the listing, in a workspace that is too large for one.
  const listed = await findInSelection(everything, { globs: [] }, services).catch((error: unknown) => {
    if (error instanceof PackError) return [];
    throw error;
  });
  const paths = new EditPaths(workspace.roots, services.fileSystem, sent.files, listed);
  const shareable = [...sent.files, ...listed].map(({ uri }) => uri);
  const sources = [...secretSourcesOf(sent), ...(request.secretSources ?? [])];
  const extract = services.extractor?.forRequest();
  const secrets = new KnownSecrets(await secretValuesAt(sources, workspace, services.store, extract));
  const planner = new Planner(request, services, paths, new Set(shareable), secrets);
  const { edits, examples } = parseAnswer(answer, paths.isKnown);
  for (const file of await planner.group(edits)) await planner.plan(file);
  const { changes, refused, unchanged } = planner;
  return { changes, refused, unchanged, examples: examples + planner.examples };
}

class Planner {
  readonly changes: PlannedChange[] = [];
  readonly refused: RefusedEdit[] = [];
  readonly unchanged: string[] = [];
  examples = 0;

  /** Lines are quoted only from `shareable` files, so an answer cannot make a repair request leak any other. */
  constructor(
    private readonly request: EditRequest,
    private readonly services: SourceServices,
    private readonly paths: EditPaths,
    private readonly shareable: ReadonlySet<string>,
    private readonly secrets: KnownSecrets,
  ) {}

  /** By real file, since an answer may spell one path in several ways. */
  async group(edits: readonly Edit[]): Promise<FileEdits[]> {
    const { paths } = this;
    const files = new Map<string, FileEdits>();
    for (const edit of edits) {
      try {
        if (await paths.isOrigin(edit.path)) throw new Refusal('It is not a file of the workspace.');
        const isExact = edit.kind === 'create' || (edit.kind === 'text' && edit.isTagged === true);
        const uri = await paths.resolve(edit.path, isExact);
        const real = await paths.writable(uri);
        const file = files.get(real) ?? { uri, real, edits: [] };
        files.set(real, file);
        if (edit.kind === 'move') await this.addMove(file, edit.to, files);
        else file.edits.push(edit);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        const isExample =
          (edit.kind === 'hunk' && edit.isPair === true) ||
          (edit.kind === 'text' && (edit.claim === 'mentioned' || (await paths.isOrigin(edit.path))));
        if (isExample) this.examples++;
        else if (!this.refused.some(({ path }) => path === edit.path))
          this.refused.push({ path: edit.path, reason: error.message, near: [] });
      }
    }
    return [...new Set(files.values())];
  }

  /** Later edits may name the file by its new path. */
  private async addMove(file: FileEdits, to: string, files: Map<string, FileEdits>): Promise<void> {
    try {
      const uri = await this.paths.resolve(to, true);
      const real = await this.paths.writable(uri);
      if (uri === file.uri || uri === file.movedTo) return;
      if (files.has(real) || file.movedTo !== undefined)
        throw new Refusal('Another edit is about that path.');
      files.set(real, file);
      file.movedTo = uri;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      file.edits.push({
        kind: 'malformed',
        path: to,
        reason: `It is to be moved to ${to}. ${error.message}`,
      });
    }
  }

  async plan(file: FileEdits): Promise<void> {
    const { selection, workspace } = this.request;
    const { uri, real, movedTo } = file;
    const path = this.paths.nameOf(uri);
    let opened: EditableFile | undefined;
    try {
      const wasMoved =
        movedTo !== undefined && !(await this.paths.exists(uri)) && (await this.paths.exists(movedTo));
      opened = await openEditable(
        wasMoved ? movedTo : uri,
        wasMoved ? movedTo : real,
        workspace,
        this.services,
        this.secrets,
      );
      const change = await this.changeOf(
        wasMoved ? { ...file, uri: movedTo, movedTo: undefined } : file,
        opened,
      );
      if (change === 'example') return;
      if (change && wasMoved) throw new Refusal('The file does not exist.');
      if (change) this.changes.push(change);
      else this.unchanged.push(path);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // A value that the pack hid may be unknown now, as when it came from a log that is gone.
      const sentSecrets = this.request.sent.files.find((version) => version.uri === uri)?.secrets ?? 0;
      const isCovered = (opened?.secrets ?? 0) >= sentSecrets;
      const lines =
        isCovered && this.shareable.has(uri) && !isLeftOut(selection, uri)
          ? (opened?.redacted.lines ?? [])
          : [];
      const ranges = error.near.map(({ start, end }): LineRange => [
        start + 1,
        Math.min(end, start + MAX_NEAR_LINES),
      ]);
      // Places that overlap are quoted once.
      const near = joinRanges(ranges).map(([first, last]) => ({
        line: first,
        lines: lines
          .slice(first - 1, last)
          .map((line) =>
            line.length > MAX_NEAR_LINE_LENGTH ? `${line.slice(0, MAX_NEAR_LINE_LENGTH)}…` : line,
          ),
      }));
      this.refused.push({
        path,
        reason: error.message,
        near: near.filter((quote) => quote.lines.length > 0),
      });
    }
  }

  /** Undefined if nothing is left to do. */
  private async changeOf(
    { uri, edits, movedTo }: FileEdits,
    file: EditableFile,
  ): Promise<PlannedChange | 'example' | undefined> {
    const { paths } = this;
    const { files, applied } = this.request.sent;
    const path = paths.nameOf(uri);
    const versions = files.filter((version) => version.uri === uri);
    if (!file.bytes) {
      if (edits.length > 0 && edits.every(({ kind }) => kind === 'delete')) return undefined;
      if (
        movedTo === undefined &&
        edits.every((edit) => edit.kind === 'text' && edit.claim === 'mentioned')
      ) {
        this.examples += edits.length;
        return 'example';
      }
      const creates = edits.some(({ kind }) => kind === 'create');
      if (!creates && versions.length > 0)
        throw new Refusal('The file has been moved or deleted since it was sent.');
      if (!creates && (movedTo !== undefined || edits.every(({ kind }) => kind === 'hunk')))
        throw new Refusal('The file does not exist.');
    }
    const editsHash = shortHash(JSON.stringify(edits));
    const hash = shortHash(file.text);
    const earlier = applied.filter((answer) => answer.uri === uri && answer.result === hash);
    if (file.bytes && movedTo === undefined && earlier.some((answer) => answer.edits === editsHash))
      return undefined;

    const known = { path, versions: file.bytes ? versions : [], isAsApplied: earlier.length > 0 };
    const { text, examples } = editFile(file.redacted, known, edits);
    this.examples += examples;
    if (movedTo === undefined && examples === edits.length) return 'example';
    if (movedTo === undefined && text === file.text && file.bytes) return undefined;

    const leaves = text === undefined || movedTo !== undefined;
    if (leaves && file.isUnsaved) throw new Refusal('It is to be moved or deleted, but has unsaved text.');
    if (leaves && (await paths.isLink(uri)))
      throw new Refusal('It is to be moved or deleted, but is a link.');
    if (movedTo !== undefined && (await paths.exists(movedTo)))
      throw new Refusal(`It is to be moved to ${paths.nameOf(movedTo)}, which exists.`);
    const { bytes: before, isUnsaved } = file;
    const after = text === undefined ? undefined : text === file.text && before ? before : file.encode(text);
    const lines = lineChanges(splitLines(file.text), splitLines(text ?? ''));
    const target =
      movedTo === undefined || !after ? undefined : { uri: movedTo, path: paths.nameOf(movedTo) };
    return {
      uri,
      path,
      kind: !after ? 'delete' : target ? 'move' : before ? 'change' : 'create',
      movedTo: target,
      before: file.text,
      after: text ?? '',
      added: sum(lines.map(({ newStart, newEnd }) => newEnd - newStart)),
      removed: sum(lines.map(({ oldStart, oldEnd }) => oldEnd - oldStart)),
      writes: target
        ? [
            { ...target, after, movedFrom: uri },
            { uri, path, before },
          ]
        : [{ uri, path, before, after, isUnsaved }],
      applied: { uri: target?.uri ?? uri, edits: editsHash, result: shortHash(text ?? '') },
    };
  }
}
