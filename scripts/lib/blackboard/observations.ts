// The patterns that one experience speaks for. Experiences that give the same observation support the same pattern.
import { clip, oneLine } from '../base/text.ts';
import { type Draft, tagOf } from './experience.ts';
import { digest } from './files.ts';
import { failureWords } from './search/failure.ts';
import { bugSchema, councilSchema, implementationSchema, planSchema } from './shapes.ts';

export const CATEGORIES = ['recurring_issues', 'codebase_insights', 'execution_patterns'] as const;
export type Category = (typeof CATEGORIES)[number];

/** Without a `subject`, the description itself is what must be equal. */
export type Observation = [category: Category, description: string, subject?: string];

export const patternId = ([, description, subject]: Observation): string => digest(subject ?? description);

const TROUBLE = /bug|debug|incident|defect|fix/;

export function observationsOf(experience: Draft): Observation[] {
  const type = tagOf(experience.task_type);
  if (TROUBLE.test(type)) return troubleObservations(experience);
  if (type === 'council') return councilObservations(experience);
  if (type === 'plan') return planObservations(experience);
  if (type === 'implementation') return implementationObservations(experience);
  return experience.tags.map((tag) => ['execution_patterns', `Work of type ${type} keeps touching on ${tag}`]);
}

function troubleObservations(experience: Draft): Observation[] {
  const files = bugSchema.safeParse(experience).data?.fix?.files ?? [];
  return [
    ...repeated('The same failure keeps coming back', experience.symptom),
    ...repeated('The same cause keeps coming back', experience.root_cause),
    ...experience.tags.map((tag): Observation => ['recurring_issues', `Bugs tagged ${tag} keep coming back`]),
    ...files.map((path): Observation => ['codebase_insights', `Fixes keep landing in ${path}`]),
  ];
}

function repeated(lead: string, text: unknown): Observation[] {
  if (typeof text !== 'string' || !text.trim()) return [];
  const subject = [lead, ...[...failureWords(text)].sort()].join(' ');
  return [['recurring_issues', `${lead}: ${clip(oneLine(text), 120)}`, subject]];
}

function councilObservations(experience: Draft): Observation[] {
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
    ...paths.map((path): Observation => ['codebase_insights', `Decisions keep resting on ${path}`]),
  ];
}

function planObservations(experience: Draft): Observation[] {
  const plan = planSchema.safeParse(experience).data;
  return [
    ...habit(plan?.overridden, "Plans have gone ahead against the devil's advocate"),
    ...habit(plan?.cut?.length, `Debate in ${plan?.mode} mode has cut a plan's scope`),
  ];
}

function implementationObservations(experience: Draft): Observation[] {
  const work = implementationSchema.safeParse(experience).data;
  return [
    ...habit(work?.reworks, 'Implementations have needed rework after review'),
    ...(work?.stray_paths ?? []).map((path): Observation => ['codebase_insights', `Plans keep overlooking ${path}`]),
  ];
}

const habit = (shown: unknown, description: string): Observation[] =>
  shown ? [['execution_patterns', description]] : [];
