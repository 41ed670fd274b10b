import { expect } from 'vitest';
import type { FitSettings } from '../../../src/engine/model/options';
import { Project, type Texts } from './project';

export interface Case {
  files: Texts;
  /** The settings of the pack that was sent, or false for no record of one. */
  sent?: Partial<FitSettings> | false;
  /** What the user changed after sending. */
  since?: Texts;
  /** A function gets the pack's text. */
  answer: string | ((pack: string) => string);
  /** Null for a deleted file. Every other file must stay as it is. */
  changed?: Record<string, string | null>;
  /** By path, a part of the reason. */
  refused?: Record<string, string>;
}

/** Also holds that the same answer changes nothing more, with the record or without it. */
export async function check({ files, sent = {}, since, answer, changed = {}, refused = {} }: Case) {
  const project = new Project(files);
  const pack = sent ? (await project.send(sent)).text : '';
  Object.assign(project.files, since);
  const text = typeof answer === 'string' ? answer : answer(pack);
  const all = Object.entries({ ...files, ...since, ...changed });
  const expected = Object.fromEntries(all.filter(([, text]) => text !== null));

  const plan = await project.apply(text);
  expect(Object.fromEntries(plan.refused.map(({ path, reason }) => [path, reason]))).toEqual(
    Object.fromEntries(Object.entries(refused).map(([path, part]) => [path, expect.stringContaining(part)])),
  );
  expect(project.files).toEqual(expected);
  if (plan.changes.length === 0) return;

  expect(await project.apply(text)).toMatchObject({ changes: [], refused: plan.refused });
  // With no record, nothing tells the user's later changes from those that a whole file asks for.
  if (since) return;
  project.forget();
  expect((await project.apply(text)).changes.map(({ after }) => after)).toEqual([]);
}

/** A template's text without its first line break. Three apostrophes stand for a fence, and ´ for one backtick. */
export function text(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw({ raw: parts }, ...values)
    .replace(/^\n/, '')
    .replaceAll("'''", '```')
    .replaceAll('´', '`');
}

export function block(path: string, search: string, replacement: string): string {
  const lines = ['<<<<<<< SEARCH', search, '=======', replacement, '>>>>>>> REPLACE'].filter(Boolean);
  return [path, '```', ...lines, '```', ''].join('\n');
}

export function whole(path: string, body: string): string {
  return `<file path="${path}">\n${body}</file>\n`;
}
