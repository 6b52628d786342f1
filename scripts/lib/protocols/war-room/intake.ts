// Scouts the code, and puts the plan and all open questions to the user at once.

import * as z from 'zod';
import { filled, oneOf } from '../../base/schemas.ts';
import { listed, oneLine } from '../../base/text.ts';
import { checksSchema } from '../../change/reproducer.ts';
import { gist } from '../../report/gist.ts';
import { type Checked, evidence, json } from '../../run/brief/answers.ts';
import { texts } from '../../run/brief/fields.ts';
import { budget, Dismissed, type Flow, question } from '../../run/flow.ts';
import { findPlayers } from '../../run/players.ts';
import type { Seat } from '../../seats/seat.ts';
import { askRole, type Bug, type Case, isHalt, openCase } from '../debugging/case.ts';
import { givenMaterial } from '../debugging/gate.ts';

const OPTIONAL_MEMBERS = ['instrumenter', 'researcher', 'reproducer'] as const;
const MAX_QUESTIONS = 3;

const METHODS = {
  behaviour: 'by what the program does',
  visual: 'by a screenshot',
  no_error: 'by the absence of the error',
};

const scoutingSchema = z.object({
  area: filled.describe('the part of the project concerned, in one sentence'),
  evidence,
  unknowns: texts('questions that neither the report nor the code answers'),
  leave_out: z.array(z.object({ member: oneOf(OPTIONAL_MEMBERS), why: filled })).default([]),
  method: oneOf(['behaviour', 'visual', 'no_error']).describe('how a fix must be reviewed'),
  look_for: filled.describe('what the reviewer must do with the running program, and see; two sentences at most'),
  checks: checksSchema.default({}),
});

export type Scouting = Checked<z.infer<typeof scoutingSchema>>;

const UNSCOUTED: Scouting = {
  area: 'The scout gave no answer.',
  method: 'behaviour',
  look_for: 'Do what the report describes, and see that the bug is gone.',
  evidence: [],
  unknowns: [],
  leave_out: [],
  checks: {},
};

export interface WarRoomInput extends Bug {
  /** Who joins the hypothesizer: the named seats, any usable ones if the list is empty, or none. */
  seats: string[] | null;
}

export interface Intake {
  bug: Case;
  scouting: Scouting;
  seats: readonly Seat[];
}

/** `calls` and `likely` are the run's budget, seats aside. */
export function* intake({ seats: wanted, ...given }: WarRoomInput, calls: number, likely: number): Flow<Intake> {
  const opened = yield* openCase('war-room', given, { inPlace: false });
  const { seats } = opened.players
    ? { seats: opened.players.seats.slice(1) }
    : yield* findPlayers('cast', { seats: wanted ?? [], outsiders: wanted !== null });
  yield* budget('budget', calls + seats.length, likely + seats.length);
  const scouting = yield* scout(opened);
  return { bug: yield* showPlan(opened, scouting, seats), scouting, seats };
}

function* scout(bug: Case): Flow<Scouting> {
  const outcome = yield* askRole('scout', bug, {
    role: 'scout',
    task: 'debug/scout',
    material: givenMaterial(bug),
    answer: json(scoutingSchema),
  });
  return outcome.ok ? outcome.value : UNSCOUTED;
}

export const isInvited = ({ leave_out }: Scouting, member: (typeof OPTIONAL_MEMBERS)[number]): boolean =>
  !leave_out.some((each) => each.member === member);

/** The case, with whatever the user answers. */
function* showPlan(bug: Case, scouting: Scouting, seats: readonly Seat[]): Flow<Case> {
  const { area, leave_out, method, look_for } = scouting;
  const unknowns = scouting.unknowns.slice(0, MAX_QUESTIONS);
  const invited = OPTIONAL_MEMBERS.filter((member) => isInvited(scouting, member));
  const lines = [
    'Open the war room?',
    `Where to look: ${area}`,
    `In parallel: ${listed([...invited, 'hypothesizer', ...seats.map((seat) => seat.display_name)])}.`,
    ...leave_out.map(({ member, why }) => `No ${member}: ${why}`),
    `The fix is reviewed ${METHODS[method]}: ${look_for}`,
    ...bug.matches.map(({ id, experience }) => `Similar bug ${id}: ${gist(experience.task_description, 120)}`),
    ...unknowns.map((unknown) => `Unknown: ${unknown}`),
  ];
  const answer = yield* question('plan', {
    text: lines.map(oneLine).join('\n'),
    choices: { go: 'Start as planned', cancel: 'Do not start' },
    open: true,
    fallback: 'go',
    until: isHalt,
  });
  if (answer === 'cancel' || answer === '') throw new Dismissed();
  return answer === 'go' ? bug : { ...bug, answers: [`Asked: ${unknowns.join(' ') || 'the plan'}\nAnswer: ${answer}`] };
}
