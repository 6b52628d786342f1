import { clip, oneLine, plural } from '../base/text.ts';
import { lead, outsider } from '../run/cast.ts';
import { budget, type Flow, note, within } from '../run/flow.ts';
import { budgetAhead } from './ask.ts';
import { hooksOf, overheadOf } from './modifiers/hooks.ts';
import { type Deliberation, type Role, uses } from './record.ts';
import { boundsOf, FINAL_CALLS, rangeText } from './rules/bounds.ts';
import { compose } from './turn/compose.ts';
import { consult, listen } from './user.ts';

/** Shows the user what would run, where the preset or a modifier calls for it. Their own words get a new proposal. */
export function* preview(start: Deliberation): Flow<Deliberation> {
  let state = start;
  for (let draft = 1, seen = -1; !state.ending && seen < state.corrections.length; draft++) {
    seen = state.corrections.length;
    state = yield* within(`preview-${draft}`, propose(state));
  }
  yield* budget('preview/budget', state.ending ? FINAL_CALLS : mostCalls(state));
  return yield* listen('preview/signals', state);
}

function* propose(start: Deliberation): Flow<Deliberation> {
  const preparations = hooksOf(start).flatMap(({ prepare }) => prepare ?? []);
  if (preparations.length > 0) yield* budgetAhead('budget', preparations.length, 'prepare it');
  let state = start;
  for (const prepare of preparations) state = { ...state, ...(yield* prepare(state)) };

  const { lineup } = yield* compose('compose', { ...state, callsLeft: mostCalls(state) });
  const text = previewText(state, lineup.roles);
  const needsConsent = uses(state, 'plan') || uses(state, 'hitl');
  if (!needsConsent && !state.preset.preview) {
    yield* note('notice', text);
    return state;
  }
  const choices = { go: 'Run it; your own words would change it first', stop: 'Run nothing' };
  if (needsConsent) return yield* consult('approval', state, { text, choices, yes: 'go' });
  return yield* consult('approval', state, { text, choices, fallback: 'go' });
}

function mostCalls(state: Deliberation): number {
  const { agents, turns } = boundsOf(state);
  return turns.max * (agents.max + overheadOf(state)) + FINAL_CALLS;
}

function previewText(state: Deliberation, first: readonly Role[]): string {
  const { preset, modifiers, registry, criteria = [], waves, cast, earlier } = state;
  const { agents, turns } = boundsOf(state);
  const weighers = uses(state, 'judge') ? 2 : 1;
  const fewest = first.length + (turns.min - 1) * agents.min + turns.min * weighers + FINAL_CALLS;
  const judge = outsider(cast);
  const indented = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [heading, ...lines.map((line) => `  ${clip(oneLine(line), 400)}`)] : [];
  return [
    `CDO ${preset.name}. Turns: ${rangeText(turns)}. Agents a turn: ${rangeText(agents)}. Model calls: ${rangeText({ min: fewest, max: mostCalls(state) })}.`,
    ...indented(
      'With:',
      modifiers.flatMap((name) =>
        registry.modifiers[name]?.summary ? `${name}: ${registry.modifiers[name].summary}` : [],
      ),
    ),
    ...(waves
      ? waves.flatMap((wave, at) => indented(`Wave ${at + 1}:`, wave.map(roleLine)))
      : indented('First turn:', first.map(roleLine))),
    ...indented(
      `Acceptance criteria, judged by ${judge?.display_name ?? 'a subagent'}${judge === lead(cast) ? ' with a fresh context' : ''}:`,
      criteria.map(({ id, text }) => `${id}: ${text}`),
    ),
    ...(preset.skills ? [`${plural(state.skills.length, 'installed skill')} to choose from.`] : []),
    ...indented('Deliberated before:', earlier),
  ].join('\n');
}

function roleLine({ name, viewpoint, skills = [], needs = [] }: Role & { needs?: string[] }): string {
  const notes = [needs.length > 0 && `after ${needs.join(', ')}`, skills.length > 0 && `skills: ${skills.join(', ')}`];
  const noted = notes.filter(Boolean).join('; ');
  return `${name}${noted && ` (${noted})`}: ${viewpoint}`;
}
