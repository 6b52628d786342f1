import { sumOf } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { oneLine, plural } from '../base/text.ts';
import { findLeftovers } from './find-leftovers.ts';
import { type Leftover, type LeftoverKind, removeLeftover, type Spared, sizeOf } from './leftover.ts';

const MOST_NAMED = 10;
const HEADINGS: Record<LeftoverKind, string> = {
  run: 'Finished runs, with their reports and transcripts',
  worktrees: 'Worktrees with no unmerged work',
  snapshot: 'Snapshots that no run is reading',
  proof: 'Proofs',
  store: "Conclave's own git store",
  cache: 'Cache',
};

type Item = Omit<Leftover, 'remove'> & { bytes: number };

interface CleanPlan {
  items: Item[];
  bytes: number;
  spared: Spared[];
}

export async function planCleaning(project: Project, before: Date): Promise<CleanPlan> {
  const { leftovers, spared } = await findLeftovers(project, before);
  const items = leftovers.map(({ kind, name, paths }) => ({
    kind,
    name,
    paths,
    bytes: sumOf(paths, sizeOf),
  }));
  return { items, bytes: totalOf(items), spared };
}

/** Removes what was shown, but looks again first: a run may have begun while the user was reading. */
export async function clean(project: Project, before: Date, shown: CleanPlan): Promise<CleanPlan> {
  const { leftovers, spared } = await findLeftovers(project, before);
  const items: Item[] = [];
  for (const leftover of leftovers) {
    const item = shown.items.find(({ kind, name }) => kind === leftover.kind && name === leftover.name);
    if (!item) continue;
    await removeLeftover(leftover);
    items.push(item);
  }
  return { items, bytes: totalOf(items), spared };
}

export function cleaningText({ items, spared }: CleanPlan): string {
  const groups = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const group = items.filter((item) => item.kind === kind);
    const lines = group
      .slice(0, MOST_NAMED)
      .map(({ name, bytes }) => `  ${sizeText(bytes).padStart(8)}  ${oneLine(name)}`);
    const rest = group.slice(MOST_NAMED);
    if (rest.length > 0)
      lines.push(`  ${sizeText(totalOf(rest)).padStart(8)}  and ${rest.length} more, which --json lists`);
    return group.length > 0 ? [heading, ...lines].join('\n') : [];
  });
  const staying = spared.map(({ name, reason }) => `  ${name}\n${reason.replace(/^/gm, '    ')}`);
  return [
    items.length > 0 ? 'These can go:' : 'There is nothing to remove.',
    ...groups,
    ...(staying.length > 0 ? [['These stay:', ...staying].join('\n')] : []),
  ].join('\n\n');
}

export const amountText = ({ items, bytes }: CleanPlan): string =>
  `${plural(items.length, 'item')} (${sizeText(bytes)})`;

const totalOf = (items: readonly Item[]): number => sumOf(items, ({ bytes }) => bytes);

function sizeText(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
