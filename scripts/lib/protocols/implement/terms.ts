import type { PlanFile } from '../planning/plan/file.ts';

const CODE_OR_ESCAPE = /```[\s\S]*?```|(``?)(?!`).+?\1|\\([!-/:-@[-`{-~])/g;

/** The plan as builders and reviewers get it: without the rounds, where ideas that lost read like instructions. */
export function planTerms(file: PlanFile): string {
  const parts = file.text.split(/^(?=#{1,3} )/m).filter((part) => !/^### Round \d: /.test(part));
  return unescaped(file, parts.join(''));
}

/** A model reads Markdown raw, so it would copy our escapes into a pattern. Other tools' plans may never have had any. */
export const unescaped = ({ plan }: PlanFile, markdown: string): string =>
  plan.head.plan_format ? markdown.replace(CODE_OR_ESCAPE, (code, _, escaped?: string) => escaped ?? code) : markdown;
