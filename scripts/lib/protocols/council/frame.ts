// The Frame phase: who sits, which code they read, and what the user is told before anything is sent.
import { distinct } from '../../base/lists.ts';
import { clip, decode } from '../../base/text.ts';
import { action, all, budget, Dismissed, type Flow, note, question } from '../../run/flow.ts';
import { type Available, absenceLines, findSeats } from '../../run/players.ts';
import { snapshot as takeSnapshot } from '../../run/steps.ts';
import { readFiles } from '../../workspace/trees.ts';
import { seedFrom } from './briefs.ts';
import { seatingNotice, seatMembers, stillAvailable } from './members.ts';
import type { Council, Frame, Member, Settings } from './record.ts';
import { plannedCalls } from './rules.ts';

const MAX_HANDOUT_CHARACTERS = 120_000;

interface Convened {
  council: Council;
  /** Who sits, who does not, and who sees the code. */
  notice: string;
  /** Set if the council cannot sit: why, and what would help. */
  obstacle?: string;
}

type Seated = Omit<Convened, 'council'> & Pick<Council, 'members' | 'absent' | 'missing'>;

/**
 * Finds the members and pins the code that they will read. Nothing of the project is sent yet. Those who sat `before`
 * sit again, as far as they still may.
 */
export function* convene(frame: Frame, settings: Settings, before?: readonly Member[]): Flow<Convened> {
  const [snapshot, seated] = yield* all([takeSnapshot('frame/snapshot'), findMembers(settings.seats, before)]);
  const { members, absent, missing, notice, obstacle } = seated;
  const seed = seedFrom(frame.question);
  const toolless = members.some(({ seat }) => seat?.tools === false);
  const handout = toolless ? yield* readEntryPoints(frame, snapshot.tree) : {};
  return { council: { frame, settings, members, absent, missing, snapshot, seed, handout }, notice, obstacle };
}

export function* findMembers(seats: string[], before?: readonly Member[]): Flow<Seated> {
  const wanted = before ? distinct(before.flatMap(({ seat }) => seat?.record ?? [])) : seats;
  const available = yield* findSeats('frame/seats', before && wanted.length === 0 ? null : wanted);
  const named = new Set(wanted.map((key) => key.toLowerCase()).filter((key) => key !== 'all')).size;
  const members = before ? stillAvailable(before, available) : seatMembers(available, named);
  const { absent } = available;
  const notice = seatingNotice(members, available);
  return { members, absent, missing: named > 0 ? absent : [], notice, obstacle: obstacleTo(members, available) };
}

export function* announce({ members, settings, frame }: Council, notice: string): Flow<void> {
  yield* note('frame/notice', notice);
  const { most, likely } = plannedCalls(members.length, settings, frame.options.length === 0);
  yield* budget('frame/calls', most, likely);
}

export function* confirmSending(text: string): Flow<void> {
  const choices = { go: 'Send it to these seats', cancel: 'Send nothing' };
  if ((yield* question('frame/confirm', { text, choices, fallback: 'go' })) === 'cancel') throw new Dismissed();
}

export function frameText(frame: Frame): string {
  const parts = {
    Options: frame.options.map(({ text }) => text),
    'Entry points': frame.entryPoints,
    Symptoms: frame.symptoms,
    Criteria: frame.criteria,
    Constraints: frame.constraints,
  };
  const lines = Object.entries(parts).flatMap(([name, items]) =>
    items.length > 0 ? `${name}: ${items.join('; ')}` : [],
  );
  return ['Put this to the council?', clip(frame.question, 2000), ...lines].join('\n');
}

function obstacleTo(members: readonly Member[], { host, advice, absent }: Available): string | undefined {
  if (members.length >= 2) return undefined;
  const alone = host && 'This host cannot isolate subagents to fill the table. `/cdo think` works with one model.';
  const found = advice ?? ['A council needs two seats, and has fewer.', ...absenceLines(absent)].join('\n');
  return [found, alone].filter(Boolean).join('\n');
}

const readEntryPoints = ({ entryPoints }: Frame, tree: string): Flow<Record<string, string>> =>
  action('frame/handout', async ({ project }) => {
    const paths = entryPoints.map((entry) => entry.replace(/^\.\/|:\d.*$/g, ''));
    const files = [...(await readFiles(project, tree, paths))];
    const share = MAX_HANDOUT_CHARACTERS / files.length;
    return Object.fromEntries(files.map(([path, bytes]) => [path, clip(decode(bytes), Math.floor(share))]));
  });
