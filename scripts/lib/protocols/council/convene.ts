import { distinct } from '../../base/lists.ts';
import { clip, decode } from '../../base/text.ts';
import { action, all, type Flow } from '../../run/flow.ts';
import { type Available, absenceLines, findSeats } from '../../run/players.ts';
import { snapshot as takeSnapshot } from '../../run/steps.ts';
import { readFiles } from '../../workspace/trees.ts';
import { seatingNotice, seatMembers, stillAvailable } from './members.ts';
import type { Frame, Member, Settings, Sitting } from './record.ts';
import { seedFrom } from './shuffle.ts';

const MAX_HANDOUT_CHARACTERS = 120_000;

interface Convened {
  sitting: Sitting;
  /** Who sits, who does not, and who sees the code. */
  notice: string;
  /** Set if the council cannot sit: why, and what would help. */
  obstacle?: string;
}

/**
 * Finds the members and pins the code that they will read. Nothing of the project is sent yet. Those who sat `before`
 * sit again, as far as they still may.
 */
export function* convene(frame: Frame, settings: Settings, before?: readonly Member[]): Flow<Convened> {
  const wanted = before ? distinct(before.flatMap(({ seat }) => seat?.record ?? [])) : settings.seats;
  const seats = findSeats('frame/seats', before && wanted.length === 0 ? null : wanted);
  const [snapshot, available] = yield* all([takeSnapshot('frame/snapshot'), seats]);
  const named = new Set(wanted.map((key) => key.toLowerCase()).filter((key) => key !== 'all')).size;
  const members = before ? stillAvailable(before, available) : seatMembers(available, named);
  const seed = seedFrom(frame.question);
  const toolless = members.some(({ seat }) => seat?.tools === false);
  const handout = toolless ? yield* readEntryPoints(frame, snapshot.tree) : {};
  const { absent } = available;
  return {
    sitting: { frame, settings, members, absent, missing: named > 0 ? absent : [], snapshot, seed, handout },
    notice: seatingNotice(members, available),
    obstacle: obstacleTo(members, available),
  };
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
