// The four lines of inquiry, which run at once and blind to each other.
import { join, relative } from 'node:path';
import * as z from 'zod';
import { filled } from '../../base/schemas.ts';
import { openWorktree } from '../../change/worktree.ts';
import { type Checked, evidence, json } from '../../run/brief/answers.ts';
import { action, all, type Flow, note, when } from '../../run/flow.ts';
import { voter } from '../../run/players.ts';
import { snapshot } from '../../run/steps.ts';
import { writePatch } from '../../workspace/patches.ts';
import { captureTree } from '../../workspace/trees.ts';
import { askRole, type Case, leadsMaterial, type RoleStep } from '../debugging/case.ts';
import { researchSchema } from '../debugging/diagnosis.ts';
import { inheritReproducer, type ProposedGate, proposeReproducer } from '../debugging/gate.ts';
import { type Intake, isInvited, type Scouting } from './intake.ts';

/** Without seats. */
export const TEAM_CALLS = 4;

const findingsSchema = z.object({
  findings: z
    .array(z.object({ finding: filled.describe('a sentence or two'), evidence }))
    .describe('the weightiest first; none is an answer too'),
  research: researchSchema,
});

export type Findings = Checked<z.infer<typeof findingsSchema>> & { member: string };

export interface Team {
  findings: Findings[];
  gate: ProposedGate;
  /** The file that holds the instrumenter's logging, as a patch. */
  instrumentation: string | null;
}

export function* investigate(intake: Intake): Flow<Team> {
  const { bug, scouting, seats } = intake;
  // All is made ready first, so that the host is handed the whole team at once.
  const [forTest, forLogging, pinned] = yield* all([
    openWorktree('worktree/reproducer', 'reproducer', bug.base),
    when(isInvited(scouting, 'instrumenter'), openWorktree('worktree/instrumenter', 'instrumenter', bug.base)),
    when(seats.length > 0 && !bug.snapshot, snapshot('snapshot')),
  ]);
  const theories = { role: 'analyst', task: 'debug/theories' };
  const logging = { role: 'investigator', task: 'debug/instrument', folder: forLogging };
  const research = { role: 'researcher', task: 'debug/research' };
  const [gate, ...found] = yield* all([
    writeReproducer(intake, forTest),
    when(forLogging, inquire('instrumenter', intake, logging)),
    when(isInvited(scouting, 'researcher'), inquire('researcher', intake, research)),
    inquire('hypothesizer', intake, theories),
    ...seats.map((seat, at) =>
      inquire(`hypothesizer-${at + 2}`, intake, {
        ...theories,
        player: voter(seat),
        workspace: pinned && { access: 'read', snapshot: pinned },
      }),
    ),
  ]);
  const instrumentation = forLogging ? yield* keepLogging(bug, forLogging) : null;
  return { gate, instrumentation, findings: found.flatMap((each) => each ?? []) };
}

function* inquire(member: string, { bug, scouting }: Intake, spec: Omit<RoleStep<never>, 'answer'>): Flow<Findings[]> {
  const material = { ...scoutMaterial(scouting), ...leadsMaterial(bug) };
  const outcome = yield* askRole(member, bug, { ...spec, material, answer: json(findingsSchema), tier: 'planning' });
  const seat = spec.player?.seat;
  const who = seat ? `hypothesizer ${seat.display_name}` : member;
  if (outcome.ok) return [{ member: who, ...outcome.value }];
  yield* note(`${member}/notice`, `The ${who} gave no answer: ${outcome.reason}`);
  return [];
}

function* writeReproducer({ bug, scouting }: Intake, folder: string): Flow<ProposedGate> {
  const inherited = yield* inheritReproducer(bug, 'reproducer');
  if (inherited) return { ...inherited, proposal: { ...inherited.proposal, checks: scouting.checks } };
  const why_no_reproducer = scouting.leave_out.find(({ member }) => member === 'reproducer')?.why;
  const proposal = why_no_reproducer
    ? { why_no_reproducer, checks: {} }
    : yield* proposeReproducer(bug, folder, scoutMaterial(scouting));
  return { folder, proposal: { ...proposal, checks: { ...scouting.checks, ...proposal.checks } } };
}

const keepLogging = ({ base }: Case, worktree: string): Flow<string | null> =>
  action('instrumentation', async ({ project, folder }) => {
    const logged = await captureTree(project, worktree);
    if (logged === base) return null;
    const file = join(folder, 'instrumentation.patch');
    await writePatch(project, base, logged, file);
    return relative(project.root, file);
  });

const scoutMaterial = ({ area, evidence, checks }: Scouting) => ({
  'What the scout found': { area, evidence, checks },
});
