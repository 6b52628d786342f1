import { clip, oneLine, plural } from '../../base/text.ts';
import { budget, type Flow, note, within } from '../../run/flow.ts';
import { playerFor } from '../../run/players.ts';
import { budgetAhead } from './ask.ts';
import { hooksOf, overheadOf } from './modifiers/hooks.ts';
import { type Deliberation, type Role, uses } from './record.ts';
import { boundsOf, FINAL_CALLS, rangeText } from './rules/bounds.ts';
import { compose, lineUp } from './turn/compose.ts';
import { applySignals, consult } from './user.ts';

const MAX_LINE = 400;

/** Shows the user what would run, where the preset or a modifier calls for it. Their own words get a new proposal. */
export function* preview(start: Deliberation): Flow<Deliberation> {
  let state = start;
  for (let draft = 1; !state.stopReason; draft++) {
    const seen = state.corrections.length;
    state = yield* within(`preview-${draft}`, propose(state));
    if (state.corrections.length === seen) break;
  }
  if (state.stopReason === 'stopped') return state;
  const most = state.stopReason ? FINAL_CALLS : mostCalls(state);
  yield* budget('preview/budget', most, fewestCalls(state, lineUp({ ...state, callsLeft: most }).lineup.roles));
  return yield* applySignals('preview/signals', state);
}

function* propose(start: Deliberation): Flow<Deliberation> {
  const preparations = hooksOf(start).flatMap(({ prepare }) => prepare ?? []);
  if (preparations.length > 0) yield* budgetAhead('budget', preparations.length, 'prepare the run');
  let state = start;
  for (const prepare of preparations) state = { ...state, ...(yield* prepare(state)) };

  const { lineup } = yield* compose('compose', { ...state, callsLeft: mostCalls(state) });
  const needsConsent = uses(state, 'plan') || uses(state, 'hitl');
  if (!needsConsent && !state.preset.preview) {
    yield* note('notice', noticeText(state, lineup.roles));
    return state;
  }
  const text = previewText(state, lineup.roles);
  const choices = { go: 'Run it; your own words would change it first', stop: 'Run nothing' };
  if (needsConsent) return yield* consult('approval', state, { text, choices, yes: 'go' });
  return yield* consult('approval', state, { text, choices, fallback: 'go' });
}

function mostCalls(state: Deliberation): number {
  const { agents, turns } = boundsOf(state);
  return turns.max * (agents.max + overheadOf(state)) + FINAL_CALLS;
}

function fewestCalls(state: Deliberation, first: readonly Role[]): number {
  const { agents, turns } = boundsOf(state);
  const synthesizerAndJudge = uses(state, 'judge') ? 2 : 1;
  return first.length + (turns.min - 1) * agents.min + turns.min * synthesizerAndJudge + FINAL_CALLS;
}

/** For a run that starts unasked. The budget follows it, and gives the model calls. */
function noticeText(state: Deliberation, first: readonly Role[]): string {
  const keywords = [state.preset.name, ...state.modifiers].join(', ');
  const team = first.map(({ name }) => name).join(', ');
  return [
    `CDO ${keywords}. ${sizeText(state)} First turn: ${team}.`,
    ...criteriaLines(state),
    ...indented('Deliberated before:', state.earlier),
  ].join('\n');
}

/** All that the user needs in order to approve the run, or to change it. */
function previewText(state: Deliberation, first: readonly Role[]): string {
  const { preset, modifiers, registry, waves } = state;
  const calls = rangeText({ min: fewestCalls(state, first), max: mostCalls(state) });
  const effects = modifiers.flatMap((name) => {
    const summary = registry.modifiers[name]?.summary;
    return summary ? `${name}: ${summary}` : [];
  });
  const teams = waves
    ? waves.flatMap((wave, at) => indented(`Wave ${at + 1}:`, wave.map(roleLine)))
    : indented('First turn:', first.map(roleLine));
  return [
    `CDO ${preset.name}. ${sizeText(state)} Model calls: ${calls}.`,
    ...indented('With:', effects),
    ...teams,
    ...criteriaLines(state),
    ...(state.skills.length > 0 ? [`${plural(state.skills.length, 'installed skill')} to choose from.`] : []),
    ...indented('Deliberated before:', state.earlier),
  ].join('\n');
}

function sizeText(state: Deliberation): string {
  const { agents, turns } = boundsOf(state);
  return `Turns: ${rangeText(turns)}. Agents a turn: ${rangeText(agents)}.`;
}

function criteriaLines({ criteria = [], players }: Deliberation): string[] {
  const judge = playerFor(players, 'outsider').seat;
  const who = `${judge?.display_name ?? 'a subagent'}${judge === playerFor(players).seat ? ' with a fresh context' : ''}`;
  const lines = criteria.map(({ id, text }) => `${id}: ${text}`);
  return indented(`Acceptance criteria, judged by ${who}:`, lines);
}

const indented = (heading: string, lines: readonly string[]): string[] =>
  lines.length > 0 ? [heading, ...lines.map((line) => `  ${clip(oneLine(line), MAX_LINE)}`)] : [];

function roleLine({ name, viewpoint, skills = [], needs = [] }: Role & { needs?: string[] }): string {
  const notes = [needs.length > 0 && `after ${needs.join(', ')}`, skills.length > 0 && `skills: ${skills.join(', ')}`];
  const noted = notes.filter(Boolean).join('; ');
  return `${name}${noted && ` (${noted})`}: ${viewpoint}`;
}
