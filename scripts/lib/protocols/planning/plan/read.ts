// The one reader of plans, ours and other tools'.
import { badInput } from '../../../base/errors.ts';
import { distinct, sumOf } from '../../../base/lists.ts';
import { plural, snakeCase } from '../../../base/text.ts';
import { parseFrontMatter } from '../../../base/yaml.ts';
import { codeSpans, type Item, itemsIn, mustHavesIn } from './items.ts';
import { listedPaths, looksLikePath, type Mentions, mentionedPaths } from './mentions.ts';
import { outline, type Part } from './outline.ts';
import { evenPath } from './paths.ts';

export const PLAN_FORMAT = 1;
export const MAX_PLAN_BYTES = 2 ** 20;
const MAX_PLAN_LINES = 5000;
export const MAX_MUST_HAVES = 5;
export const LAYERS = ['frontend', 'backend'] as const;
export type Layer = (typeof LAYERS)[number];

/** The headings and labels that code reads under, as `outline` gives their titles. */
export const TITLES = {
  mustHaves: /^locked must haves?\b/,
  exclusions: /^hard boundary\b|^(explicit )?exclusions$/,
  paths: /^allowed paths$/,
  tasks: /\btasks\b/,
  criteria: /^acceptance criteria\b/,
  killCriteria: /^kill criteria\b/,
  amendments: /^amendments$/,
};

export interface PlanItem {
  id: string;
  text: string;
  /** The line of the body that it ends on. */
  last: number;
}

export interface Task extends PlanItem {
  layer: Layer;
  serves: string[];
  after: string[];
  paths: string[];
}

export interface AcceptanceCriterion extends PlanItem {
  serves: string[];
  command: string | null;
}

export interface Plan {
  /** The front matter's single values, under snake-case keys. */
  head: Partial<Record<string, string>>;
  layers: Layer[];
  mustHaves: PlanItem[];
  exclusions: PlanItem[];
  /** Those that the lock lists, and those of the tasks. */
  paths: string[];
  /** Those that its words rule out. */
  forbidden: string[];
  /** The paths as the first release read them, when every mention counted. Locks that it made hold these. */
  formerPaths: string[];
  tasks: Task[];
  criteria: AcceptanceCriterion[];
  killCriteria: PlanItem[];
  amendments: number;
}

export function readPlan(text: string, source: string): Plan {
  const { data, body } = parseFrontMatter(text, source);
  const head = headOf(data);
  if (Number(head.plan_format) > PLAN_FORMAT) {
    throw badInput(`${source} was written by a later Conclave (format ${head.plan_format}).`, 'Update Conclave.');
  }
  const parts = outline(body);
  if (sumOf(parts, ({ lines }) => lines.length + 1) > MAX_PLAN_LINES) {
    throw badInput(`${source} is over the limit of ${plural(MAX_PLAN_LINES, 'line')}.`, 'Shorten or split it.');
  }
  const mustHaves = lockList(parts, TITLES.mustHaves).flatMap(({ lines }) => mustHavesIn(lines));
  if (mustHaves.length === 0) {
    throw badInput(
      `${source} has no locked must-haves.`,
      'List them as `- [M1] ...` under `**Locked Must-Haves:**` in its `## Scope Lock` section.',
    );
  }
  const taskParts = partsUnder(parts, TITLES.tasks);
  const listed = itemsOf(lockList(parts, TITLES.paths)).map(({ text }) => ({ text, fields: { paths: text } }));
  const withPaths = [...listed, ...itemsOf(taskParts)];
  const mentions = withPaths.map(pathsOf);
  return {
    head,
    layers: LAYERS.filter((layer) => head.layers?.toLowerCase().includes(layer) ?? true),
    mustHaves: mustHaves.map(entry('M')),
    exclusions: itemsOf(lockList(parts, TITLES.exclusions)).map(entry('X')),
    paths: distinct(mentions.flatMap(({ allowed }) => allowed)).sort(),
    forbidden: distinct(mentions.flatMap(({ forbidden }) => forbidden)),
    formerPaths: distinct(withPaths.flatMap(formerPathsOf)).sort(),
    tasks: tasksIn(taskParts),
    criteria: itemsOf(partsUnder(parts, TITLES.criteria)).map(criterionOf),
    killCriteria: itemsOf(partsUnder(parts, TITLES.killCriteria)).map(entry('K')),
    amendments: itemsOf(partsUnder(parts, TITLES.amendments)).length,
  };
}

/** A debate's record may repeat the lock's labels, so those of the Scope Lock come first. */
export function lockList(parts: readonly Part[], label: RegExp): Part[] {
  const labelled = parts.filter(({ title }) => label.test(title));
  const locked = labelled.filter(({ under }) => under.some((title) => title.startsWith('scope lock')));
  return locked.length > 0 ? locked : labelled;
}

/** The plan's own title is no section, whatever words it holds. */
export function partsUnder(parts: readonly Part[], heading: RegExp): Part[] {
  const titled = parts.slice(2).every(({ under }) => under.length > 0);
  return parts.filter(({ title, under }) => [...under, title].slice(titled ? 1 : 0).some((each) => heading.test(each)));
}

function headOf(data: Record<string, unknown>): Plan['head'] {
  const values = Object.entries(data).map(([key, value]) => [
    snakeCase(key),
    (typeof value === 'string' ? value : JSON.stringify(value)).trim(),
  ]);
  return Object.fromEntries(values.filter(([, value]) => value && value !== 'null'));
}

const itemsOf = (parts: readonly Part[]): Item[] => parts.flatMap(({ lines }) => itemsIn(lines));

const entry =
  (letter: string) =>
  ({ id, text, last }: Item, at: number): PlanItem => ({
    id: id?.startsWith(letter) ? id : `${letter}${at + 1}`,
    text,
    last,
  });

function tasksIn(parts: readonly Part[]): Task[] {
  const found = parts.flatMap(({ title, lines }) => itemsIn(lines).map((item) => ({ title, item })));
  return found.map(({ title, item }, at) => ({
    ...entry('T')(item, at),
    layer: /front ?end/.test(title) ? 'frontend' : 'backend',
    serves: idsIn(item.fields.serves ?? item.text, 'M'),
    after: idsIn(item.fields.after ?? '', 'T'),
    paths: pathsOf(item).allowed,
  }));
}

const criterionOf = (item: Item, at: number): AcceptanceCriterion => ({
  ...entry('A')(item, at),
  serves: idsIn(item.fields.serves ?? item.text, 'M'),
  command: item.fields.run ? (codeSpans(item.fields.run)[0] ?? item.fields.run) : null,
});

const idsIn = (text: string, letter: string): string[] => [
  ...new Set(text.toUpperCase().match(new RegExp(`\\b${letter}\\d+\\b`, 'g'))),
];

const pathsOf = ({ text, fields }: Pick<Item, 'text' | 'fields'>): Mentions =>
  fields.paths ? listedPaths(fields.paths) : mentionedPaths(text);

function formerPathsOf({ text, fields: { paths } }: Pick<Item, 'text' | 'fields'>): string[] {
  if (!paths) return codeSpans(text).filter(looksLikePath).map(evenPath);
  return (paths.includes('`') ? codeSpans(paths) : paths.split(', ')).flatMap((path) => evenPath(path) || []);
}
