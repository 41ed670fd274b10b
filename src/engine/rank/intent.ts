import type { Role } from '../languages/roles';

const PROSE =
  /\b(?:readme|docs?|documentation|changelog|guide|tutorial)\b|文档|ドキュメント|문서|документац/i;
const ASKING_WORDS: Record<Exclude<Role, 'source'>, RegExp> = {
  test: /\b(?:tests?|specs?|test_\w+)\b|测试|テスト|테스트|тест/i,
  prose: PROSE,
  guide: PROSE,
  other: /\b(?:ci|workflows?|dockerfile|makefile|examples?|benchmarks?)\b/i,
};
const QUESTION = /^(?:how|what|where|why|explain|describe)\b|[?？]$/i;

/** How far the first line of a task asks for files of a role, from 0 to 1. Source needs no asking. */
export function askedFor(role: Role, subject: string): number {
  if (role === 'source') return 0;
  if (ASKING_WORDS[role].test(subject)) return 1;
  return (role === 'prose' || role === 'guide') && isQuestion(subject) ? 0.5 : 0;
}

/** Prose and comments answer questions, though they are seldom what a fix changes. */
export function isQuestion(subject: string): boolean {
  return QUESTION.test(subject.trim());
}
