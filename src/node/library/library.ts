import { realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import * as z from 'zod/mini';
import { progressiveTax } from '../../engine/allocate/progressiveTax';
import { resolveBudget } from '../../engine/budget/budget';
import { tokenizerOf } from '../../engine/budget/model';
import { sum } from '../../engine/model/numbers';
import { DEFAULT_SETTINGS, PACK_OPTIONS } from '../../engine/model/options';
import { promptFor } from '../../engine/model/prompts';
import type { Problem, Report } from '../../engine/model/report';
import { SKIP_EXPLANATIONS } from '../../engine/model/reportSummary';
import { DEFAULT_SKIP_RULES } from '../../engine/model/skipRules';
import { mustBe, text, trueOrFalse, wholeNumber } from '../../engine/model/validation';
import { safeName } from '../../engine/render/layout';
import { EMPTY_SELECTION } from '../../engine/selection/selection';
import { withPack } from '../../engine/sent/record';
import type { Writer } from '../edits/writeAll';
import type { Packer } from '../packer/packer';
import { uriOfPath } from '../platform/disk';
import type { Input, Workspace } from '../sources/source';
import type { ContextFit, CountOptions } from './api';
import { applyAnswer } from './applyAnswer';
import { addPicks, isFolder, modelNamed, parsePick, requireExisting, UsageError } from './arguments';
import { publicReport } from './publicReport';
import { updateSent } from './remembered';

/** What differs between a program of its own and the editor. */
export interface LibraryHost {
  withPacker<T>(work: (packer: Packer) => Promise<T>): Promise<T>;
  readonly writer: Writer;
  /** What the host knows of the folder at this URI, such as unsaved text. */
  workspaceAt?(root: string): Partial<Workspace>;
}

// Lazy, so that activation does not pay for building them.
const countOptions = (): z.core.$ZodLooseShape => {
  const texts = z.array(text, mustBe('a list of strings'));
  const signal = z.instanceof(AbortSignal, mustBe('an AbortSignal'));
  return { cwd: text, paths: texts, exclude: texts, model: text, cache: trueOrFalse, signal };
};
const packOptions = (): z.core.$ZodLooseShape => ({
  ...countOptions(),
  ...Object.fromEntries(
    (['task', 'instructions', 'format', 'lineNumbers', 'mapOnly'] as const).map((name) => [
      name,
      PACK_OPTIONS[name].schema,
    ]),
  ),
  budget: wholeNumber(1),
  prompts: z.array(text, mustBe('a list of strings')),
});

export function createLibrary(host: LibraryHost): ContextFit {
  function inputOf({
    cwd: given = '.',
    paths = ['.'],
    exclude = [],
    cache = true,
  }: CountOptions): Input & { cwd: string } {
    requireExisting(given);
    // The editor knows a folder by the path that it was opened by.
    const cwd = host.workspaceAt ? resolve(given) : realpathSync(given);
    const root = uriOfPath(cwd);
    if (!isFolder(root)) throw new UsageError(`cwd must be a folder, not ${JSON.stringify(given)}.`);
    const uriOf = (path: string): string => (requireExisting(path, cwd), uriOfPath(resolve(cwd, path)));
    const roots = [{ uri: root, name: basename(cwd) }];
    const known = host.workspaceAt?.(root);
    return {
      cwd,
      selection: addPicks(
        EMPTY_SELECTION,
        paths.map((path) => parsePick(path, cwd, uriOf)),
      ),
      skipRules: { ...DEFAULT_SKIP_RULES, exclude: [...DEFAULT_SKIP_RULES.exclude, ...exclude] },
      workspace: {
        roots,
        trusted: true,
        unsaved: {},
        ...known,
        usesCache: cache && known?.usesCache !== false,
      },
    };
  }

  return {
    async pack(options = {}) {
      check(options, packOptions());
      const { task, instructions, mapOnly, prompts = [], signal } = options;
      const { format = DEFAULT_SETTINGS.format, lineNumbers = DEFAULT_SETTINGS.lineNumbers } = options;
      const { cwd, ...input } = inputOf(options);
      const model = modelNamed(options.model);
      const budget = resolveBudget(model, { profile: 'question', tokens: options.budget }).tokens;
      const chosen = { task: task?.trim() || undefined, instructions, mapOnly, format, lineNumbers };
      const settings = { ...DEFAULT_SETTINGS, ...chosen, budget, tokenizer: tokenizerOf(model) };
      const request = { ...input, settings, prompts: prompts.map((id) => promptFor(id)) };
      const packed = await host.withPacker((packer) => packer.pack(request, { signal }));
      const { problem, sent, report, notices = [] } = packed;
      if (problem) throw Object.assign(new Error(messageOf(problem, report)), { code: problem.kind });
      if (sent && input.workspace.usesCache)
        await updateSent(input.workspace, (old) => withPack(old, sent, 'aside'));
      return { text: packed.text, report: publicReport(report, cwd), notices };
    },

    async count(options = {}) {
      check(options, countOptions());
      const { cwd, ...input } = inputOf(options);
      const tokenizer = tokenizerOf(modelNamed(options.model));
      const { files, skipped } = await host.withPacker((packer) =>
        packer.count(input, tokenizer, { signal: options.signal }),
      );
      return publicReport(
        { tokens: sum(files.map(({ tokens }) => tokens)), exact: tokenizer.exact, files, skipped },
        cwd,
      );
    },

    async applyEdits(options) {
      check(options, { cwd: text, answer: text, dryRun: trueOrFalse, partial: trueOrFalse });
      if (typeof options.answer !== 'string') throw new UsageError("answer must be the model's text.");
      const input = inputOf({ cwd: options.cwd, paths: [] });
      return (await host.withPacker((packer) => applyAnswer(input, options, { packer, writer: host.writer })))
        .result;
    },

    progressiveTax(sizes, target) {
      const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;
      if (!Array.isArray(sizes) || !sizes.every(isCount) || !isCount(target))
        throw new UsageError('The sizes and the target must be whole numbers, 0 or more.');
      return progressiveTax(sizes, target);
    },
  };
}

const MAX_CAUSES = 3;

/** A failure has no report, so it names the files that could not be read. */
function messageOf({ kind, message }: Problem, { skipped }: Report): string {
  const causes = (kind === 'nothing-to-pack' ? skipped : [])
    .slice(0, MAX_CAUSES)
    .map(
      ({ path, reason, detail }) =>
        `Skipped ${safeName(path)}: ${SKIP_EXPLANATIONS[reason]}${detail === undefined ? '' : ` (${safeName(detail)})`}.`,
    );
  return [message, ...causes].join(' ');
}

/** A mistyped option must not be passed over: it may be the one that keeps a file out. */
function check(options: unknown, schemas: z.core.$ZodLooseShape): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new UsageError('The options must be an object.');
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(schemas, name))
      throw new UsageError(
        `Unknown option ${JSON.stringify(name)}. The options: ${Object.keys(schemas).join(', ')}.`,
      );
    const { error } = value === undefined ? {} : z.safeParse(schemas[name] as z.ZodMiniType, value);
    if (error) throw new UsageError(`${name} ${error.issues[0]?.message}.`);
  }
}
