import { Project, type Texts } from '../../engine/edits/project';
import type { Commit } from './commits';
import type { Form } from './forms';
import { picker, withProse } from './writing';

export interface Result {
  outcome: 'exact' | 'refused' | 'wrong';
  /** After an exact result: whether the same answer changed a file again, with the record or without it. */
  changesAgain: boolean;
  answer: string;
  before: Texts;
  expected: Texts;
  actual: Texts;
  reasons: string[];
}

export async function measure(commit: Commit, form: Form, seed: string): Promise<Result | undefined> {
  const before = Object.fromEntries(
    commit.files.flatMap(({ from, before }) => (from ? [[from, before]] : [])),
  );
  const project = new Project(before);
  const pick = picker(seed);
  const written = await form.write(commit, project, pick);
  if (!written) return undefined;
  const { expected } = written;
  const answer = withProse(written.parts, pick);
  const plan = await project.apply(answer);
  const actual = { ...project.files };

  const missed = Object.keys({ ...before, ...expected, ...actual }).filter(
    (path) => actual[path] !== expected[path],
  );
  // To call a file done that is not misleads as much as a wrong write.
  const isWrong = missed.some((path) => actual[path] !== before[path] || plan.unchanged.includes(path));
  const outcome = isWrong ? 'wrong' : missed.length + plan.refused.length > 0 ? 'refused' : 'exact';
  let changesAgain = false;
  if (outcome === 'exact') {
    changesAgain = (await project.apply(answer)).changes.length > 0;
    project.forget();
    changesAgain ||= (await project.apply(answer)).changes.length > 0;
  }
  const reasons = plan.refused.map(({ path, reason }) => `${path}: ${reason}`);
  return { outcome, changesAgain, answer, before, expected, actual: { ...project.files }, reasons };
}
