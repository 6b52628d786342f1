// A plan rewritten whole: what the architect answers, and how that goes into the plan's text. The debate's record, the
// amendments and the user's own sections stay where they are.
import * as z from 'zod';
import { ConclaveError } from '../../base/errors.ts';
import { filled } from '../../base/schemas.ts';
import { inline } from '../../report/markdown.ts';
import { id } from '../../run/brief/fields.ts';
import { costBlocks } from './blocks.ts';
import { criterionSchema, designFaults, designSchema, layersOf, taskWording } from './design.ts';
import { splitHead, withValues } from './plan/amend.ts';
import { type PlanFile, unescaped } from './plan/file.ts';
import { canonical, itemsIn, numbered } from './plan/items.ts';
import { outline, type Part } from './plan/outline.ts';
import { lockList, MAX_MUST_HAVES, type PlanItem, partsUnder, readPlan, TITLES } from './plan/read.ts';
import { mustHaveWording } from './scope.ts';
import * as sections from './sections.ts';

const wholeList = z.array(filled).optional().describe('the whole list, only if it changes');

export const rewriteSchema = z.object({
  problem: filled.optional().describe('with `users`, only if either changes'),
  users: filled.optional(),
  must_haves: z
    .array(
      z.object({
        id: id.optional().describe('its old id, or one never used'),
        requirement: filled,
        because: filled.optional(),
      }),
    )
    .min(1)
    .max(MAX_MUST_HAVES),
  ...{ exclusions: wholeList, deferred: wholeList, rejected: wholeList, assumptions: wholeList },
  ...designSchema.omit({ evidence: true, suite: true, confidence: true }).shape,
  ...{ api: wholeList, dependencies: wholeList },
  data_changes: designSchema.shape.data_changes.unwrap().optional().describe('the whole list, only if it changes'),
  criteria: z.array(criterionSchema.omit({ trap: true })).min(1),
  ...{ risks: wholeList, conditions: wholeList, kill_criteria: wholeList, success_metrics: wholeList },
});

export type Rewrite = z.infer<typeof rewriteSchema>;

export function rewriteFaults(file: PlanFile, rewrite: Rewrite): string[] {
  const ids = mustHavesOf(rewrite).map((each) => each.id);
  if (new Set(ids).size < ids.length || !ids.every((each) => /^M\d{1,4}$/.test(each))) {
    return ['Give each must-have an id of its own, such as M1.'];
  }
  try {
    rewritten(file, rewrite);
    return designFaults(rewrite, ids);
  } catch (error) {
    if (error instanceof ConclaveError) return [error.problem];
    throw error;
  }
}

export function rewritten(file: PlanFile, rewrite: Rewrite): PlanFile {
  const { plan, path } = file;
  const { head, body } = splitHead(file);
  const parts = outline(body);
  const replacements = [...lockReplacements(file, rewrite, parts), ...proseReplacements(file, rewrite, parts)];
  // Wording that the user dressed by hand comes back bare, and must not count as changed for that.
  const asBefore = (text: string): string =>
    [...plan.mustHaves, ...plan.exclusions, ...plan.criteria, ...plan.tasks].reduce(
      (all, item) => all.replace(`- ${inline(unescaped(file, item.text))}\n`, () => `- ${item.text}\n`),
      `${text}\n`,
    );

  const lines = body.split('\n');
  const added: string[] = [];
  for (const [old, text] of replacements) {
    for (const part of old) lines.fill(GONE, part.at, parts[parts.indexOf(part) + 1]?.at);
    if (text && old[0]) lines[old[0].at] = asBefore(text);
    else if (text) added.push(asBefore(text));
  }
  const known = layersOf(plan);
  const layers = layersOf(rewrite).filter((layer) => plan.layers.includes(layer) || !known.includes(layer));
  const kept = lines.filter((line) => line !== GONE).join('\n');
  const text = `${withValues(head, { layers })}\n\n${[`${kept.trim()}\n`, ...added].join('\n')}`;
  return { ...file, text, plan: readPlan(text, path) };
}

/** No line of a split text can be this. */
const GONE = '\n';

type Replacement = [old: Part[], text: string];

function lockReplacements(file: PlanFile, rewrite: Rewrite, parts: Part[]): Replacement[] {
  const { plan } = file;
  const { exclusions, deferred, rejected, tasks, criteria } = rewrite;
  const plain = (items: string[]): string[] => items.map((item) => `- ${inline(item)}`);
  const excluded = withOldIds(
    file,
    'X',
    plan.exclusions,
    (exclusions ?? []).map((text) => ({ text })),
  );
  const byAmendment = plan.paths.filter((path) => !plan.tasks.some(({ paths }) => paths.includes(path)));
  const mustHaves = mustHavesOf(rewrite).map((each) => sections.entry(each.id, mustHaveWording(each)));
  const lists: (Replacement | undefined)[] = [
    exclusions && [
      lockList(parts, TITLES.exclusions),
      sections.lockedList(
        'exclusions',
        excluded.map(({ id, text }) => sections.entry(id, text)),
      ),
    ],
    deferred && [lockList(parts, /^deferred$/), sections.lockedList('deferred', plain(deferred))],
    rejected && [lockList(parts, /^rejected$/), sections.lockedList('rejected', plain(rejected))],
    [lockList(parts, TITLES.paths), sections.pathsList([...byAmendment, ...tasks.flatMap(({ paths }) => paths)])],
  ];
  const given = lists.filter((each) => each !== undefined);
  const begun = given.flatMap(([old, text]) => (old.length > 0 ? [] : text));
  const withoutIds = tasks.map((task) => ({ ...task, title: withoutId(taskWording(task)), details: undefined }));
  return [
    [lockList(parts, TITLES.mustHaves), sections.joined([sections.lockedList('mustHaves', mustHaves), ...begun])],
    ...given.filter(([old]) => old.length > 0),
    [partsUnder(parts, TITLES.tasks), sections.tasksSection(withoutIds)],
    [partsUnder(parts, TITLES.criteria), sections.criteriaSection(withOldIds(file, 'A', plan.criteria, criteria))],
  ];
}

/** The lists outside the lock that builders go by, or that the user has accepted. */
export const PROSE_LISTS = {
  API: /^api$/,
  'data change': /^database$/,
  dependency: /^dependencies$/,
  assumption: /^assumptions$/,
  'accepted risk': /^accepted risks$/,
  condition: /^conditions$/,
  'kill criterion': TITLES.killCriteria,
};

export const listedUnder = (file: PlanFile, title: RegExp): string[] =>
  partsUnder(outline(splitHead(file).body), title)
    .flatMap(({ lines }) => itemsIn(lines))
    .map(({ text }) => withoutId(unescaped(file, text)));

/** What the architect leaves out stays as it was, also within the two sections that are always written anew. */
function proseReplacements(file: PlanFile, rewrite: Rewrite, parts: Part[]): Replacement[] {
  const {
    api = listedUnder(file, PROSE_LISTS.API),
    dependencies = listedUnder(file, PROSE_LISTS.dependency),
    data_changes = listedUnder(file, PROSE_LISTS['data change']).map((change) => ({ kind: 'other' as const, change })),
    running_cost = /^To run: (.+)/m.exec(unescaped(file, file.text))?.[1],
  } = rewrite;
  const { problem, users, assumptions, risks, conditions, kill_criteria, success_metrics } = rewrite;
  const texts: [RegExp, string | undefined][] = [
    [/^problem and users$/, problem && sections.problemSection(problem, users)],
    [/^technical approach$/, sections.approachSection({ ...rewrite, api, dependencies, data_changes })],
    [PROSE_LISTS.assumption, assumptions && sections.listSection('## Assumptions', assumptions)],
    [/^cost$/, sections.under('## Cost', costBlocks({ ...rewrite, running_cost }))],
    [PROSE_LISTS['accepted risk'], risks && sections.listSection('### Accepted Risks', risks)],
    [PROSE_LISTS.condition, conditions && sections.numberedSection('## Conditions', 'C', conditions.map(withoutId))],
    [
      TITLES.killCriteria,
      kill_criteria && sections.numberedSection('## Kill Criteria', 'K', kill_criteria.map(withoutId)),
    ],
    [/^success metrics$/, success_metrics && sections.listSection('## Success Metrics', success_metrics)],
  ];
  return texts.flatMap(([title, text]): Replacement[] =>
    text === undefined ? [] : [[partsUnder(parts, title), text]],
  );
}

const mustHavesOf = ({ must_haves }: Rewrite): (Rewrite['must_haves'][number] & { id: string })[] =>
  numbered('M', must_haves);

const withoutId = (words: string): string => words.replace(/^\[[A-Z]\d+\]\s*/, '');

/** An entry whose words have not changed keeps its id, and no other entry gets that. */
function withOldIds<Entry extends { text: string }>(
  file: PlanFile,
  letter: string,
  old: readonly PlanItem[],
  entries: readonly Entry[],
): (Entry & { id: string })[] {
  const ids = new Map(old.map(({ id, text }) => [withoutId(unescaped(file, text)), id]));
  let last = Math.max(0, ...old.map(({ id }) => Number(id.slice(1))));
  return entries.map((each) => {
    const text = withoutId(canonical(each.text));
    const id = ids.get(text) ?? `${letter}${++last}`;
    ids.delete(text);
    return { ...each, id, text };
  });
}
