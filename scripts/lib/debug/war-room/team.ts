// The four lines of inquiry, which run at once and blind to each other.
import { join } from 'node:path';
import * as z from 'zod';
import { writeText } from '../../base/files.ts';
import { filled } from '../../base/schemas.ts';
import type { AgentStep } from '../../run/agent.ts';
import { type Checked, evidence, json } from '../../run/brief/answers.ts';
import { action, agent, all, type Flow, note, within } from '../../run/flow.ts';
import type { Seat } from '../../seats/seat.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import { captureTree, diffTrees } from '../../workspace/trees.ts';
import { type Case, caseMaterial, isHalt, leadsMaterial } from '../case.ts';
import { researchSchema } from '../diagnosis.ts';
import { type Offer, proposeReproducer } from '../gate.ts';
import { openWorktree } from '../worktree.ts';
import { isInvited, type Scouting } from './intake.ts';

/** Without seats. */
export const TEAM_CALLS = 4;

const findingsSchema = z.object({
  findings: z.array(z.object({ finding: filled, evidence })).describe('the weightiest first; none is an answer too'),
  research: researchSchema,
});

export type Findings = Checked<z.infer<typeof findingsSchema>> & { member: string };

export interface Team {
  findings: Findings[];
  offer: Offer;
  /** The file that holds the instrumenter's logging, as a patch. */
  instrumentation: string | null;
}

export interface Room {
  bug: Case;
  scouting: Scouting;
  snapshot: Snapshot;
  seats: readonly Seat[];
}

export function* sendTeam(room: Room): Flow<Team> {
  const { scouting, snapshot, seats } = room;
  const theories = { role: 'analyst', task: 'debug/theories', snapshot };
  const research = { role: 'researcher', task: 'debug/research', snapshot };
  const [offer, instrumented, ...read] = yield* all([
    within('reproduce', writeReproducer(room)),
    instrument(room),
    ...(isInvited(scouting, 'researcher') ? [inquire('researcher', room, research)] : []),
    inquire('hypothesizer', room, theories),
    ...seats.map((seat) => inquire(`hypothesizer-${seat.key}`, room, { ...theories, seat })),
  ]);
  return { offer, instrumentation: instrumented.patch, findings: [...instrumented.findings, ...read.flat()] };
}

function* inquire(member: string, { bug, scouting }: Room, spec: Omit<AgentStep<never>, 'answer'>): Flow<Findings[]> {
  const material = { ...caseMaterial(bug), ...scoutMaterial(scouting), ...leadsMaterial(bug) };
  const outcome = yield* agent(member, {
    ...spec,
    material,
    answer: json(findingsSchema),
    tier: 'planning',
    until: isHalt,
  });
  if (outcome.ok) return [{ member, ...outcome.value }];
  yield* note(`${member}/notice`, `The ${member} gave no answer: ${outcome.reason}`);
  return [];
}

function* writeReproducer({ bug, scouting }: Room): Flow<Offer> {
  const folder = yield* openWorktree('worktree', 'reproducer', bug.base);
  const why_no_reproducer = scouting.leave_out.find(({ member }) => member === 'reproducer')?.why;
  const proposal = why_no_reproducer
    ? { why_no_reproducer, checks: {} }
    : yield* proposeReproducer(bug, folder, scoutMaterial(scouting));
  return { folder, proposal: { ...proposal, checks: { ...scouting.checks, ...proposal.checks } } };
}

function* instrument(room: Room): Flow<{ findings: Findings[]; patch: string | null }> {
  const { bug, scouting } = room;
  if (!isInvited(scouting, 'instrumenter')) return { findings: [], patch: null };
  const folder = yield* openWorktree('instrument/worktree', 'instrumenter', bug.base);
  const findings = yield* inquire('instrumenter', room, { role: 'investigator', task: 'debug/instrument', folder });
  const patch = yield* action('instrument/patch', async ({ project, folder: runFolder }) => {
    const diff = await diffTrees(project, bug.base, await captureTree(project, folder));
    const file = join(runFolder, 'instrumentation.patch');
    if (diff) writeText(file, diff);
    return diff ? file : null;
  });
  return { findings, patch };
}

const scoutMaterial = ({ area, evidence, checks }: Scouting) => ({
  'What the scout found': { area, evidence, checks },
});
