// The patterns that one experience speaks for. Experiences that give the same sign support the same pattern.
import { clip, oneLine } from '../base/text.ts';
import { digest } from './digest.ts';
import { type Draft, tagOf } from './experience.ts';
import { failureWords } from './search/failure.ts';
import { bugSchema, councilSchema, implementationSchema, planSchema } from './shapes.ts';

export const CATEGORIES = ['recurring_issues', 'codebase_insights', 'execution_patterns'] as const;
export type Category = (typeof CATEGORIES)[number];

/** Without a `subject`, the description itself is what must be equal. */
export type Sign = [category: Category, description: string, subject?: string];

export const patternId = ([, description, subject]: Sign): string => digest(subject ?? description);

const TROUBLE = /bug|debug|incident|defect|fix/;

export function signsOf(experience: Draft): Sign[] {
  const type = tagOf(experience.task_type);
  if (TROUBLE.test(type)) return troubleSigns(experience);
  if (type === 'council') return councilSigns(experience);
  if (type === 'plan') return planSigns(experience);
  if (type === 'implementation') return implementationSigns(experience);
  return experience.tags.map((tag) => ['execution_patterns', `Work of type ${type} keeps touching on ${tag}`]);
}

function troubleSigns(experience: Draft): Sign[] {
  const files = bugSchema.safeParse(experience).data?.fix?.files ?? [];
  return [
    ...repeated('The same failure keeps coming back', experience.symptom),
    ...repeated('The same cause keeps coming back', experience.root_cause),
    ...experience.tags.map((tag): Sign => ['recurring_issues', `Bugs tagged ${tag} keep coming back`]),
    ...files.map((path): Sign => ['codebase_insights', `Fixes keep landing in ${path}`]),
  ];
}

function repeated(lead: string, text: unknown): Sign[] {
  if (typeof text !== 'string' || !text.trim()) return [];
  const subject = [lead, ...[...failureWords(text)].sort()].join(' ');
  return [['recurring_issues', `${lead}: ${clip(oneLine(text), 120)}`, subject]];
}

function councilSigns(experience: Draft): Sign[] {
  const council = councilSchema.safeParse(experience).data;
  if (!council) return [];
  const councils = council.domain ? `Councils on ${tagOf(council.domain)}` : 'Councils';
  const paths = (council.cited ?? []).map(({ path }) => path);
  return [
    ...habit(council.verdict === null, `${councils} have ended without a verdict`),
    ...habit(council.changed_blind_leader === true, `${councils} have overturned the leader of the blind round`),
    ...habit(
      council.verdict !== null && council.changed_blind_leader === false,
      `${councils} have kept the leader of the blind round`,
    ),
    ...paths.map((path): Sign => ['codebase_insights', `Decisions keep resting on ${path}`]),
  ];
}

function planSigns(experience: Draft): Sign[] {
  const plan = planSchema.safeParse(experience).data;
  return [
    ...habit(plan?.overridden, "Plans have gone ahead against the devil's advocate"),
    ...habit(plan?.cut?.length, `Debate in ${plan?.mode} mode has cut a plan's scope`),
  ];
}

function implementationSigns(experience: Draft): Sign[] {
  const work = implementationSchema.safeParse(experience).data;
  return [
    ...habit(work?.reworks, 'Implementations have needed rework after review'),
    ...(work?.stray_paths ?? []).map((path): Sign => ['codebase_insights', `Plans keep overlooking ${path}`]),
  ];
}

const habit = (shown: unknown, description: string): Sign[] => (shown ? [['execution_patterns', description]] : []);
