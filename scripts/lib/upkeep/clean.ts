import { sumOf } from '../base/lists.ts';
import type { Project } from '../base/places.mjs';
import { columns } from '../base/terminal.ts';
import { oneLine, plural } from '../base/text.ts';
import { type Backup, listBackups } from '../workspace/backup.ts';
import { findLeftovers } from './find-leftovers.ts';
import { type Leftover, type LeftoverKind, removeLeftover, type Spared, sizeOf } from './leftover.ts';

const MOST_NAMED = 10;
const HEADINGS: Record<LeftoverKind, string> = {
  run: 'Finished runs, with their reports and transcripts',
  backup: 'Backups of files that your tree or history has too',
  worktrees: 'Worktrees with no unmerged work',
  snapshot: 'Snapshots that no run is reading',
  proof: 'Proofs',
  ledger: 'Review ledgers of branches that are gone',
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
export async function clean(
  project: Project,
  before: Date,
  shown: CleanPlan,
): Promise<CleanPlan & { backups: Backup[] }> {
  const earlier = new Set(listBackups(project).map(({ folder }) => folder));
  const { leftovers, spared } = await findLeftovers(project, before);
  const items: Item[] = [];
  for (const leftover of leftovers) {
    const item = shown.items.find(({ kind, name }) => kind === leftover.kind && name === leftover.name);
    if (!item) continue;
    await removeLeftover(leftover);
    items.push(item);
  }
  const backups = listBackups(project).filter(({ folder }) => !earlier.has(folder));
  return { items, bytes: totalOf(items), spared, backups };
}

export function cleaningText({ items, spared }: CleanPlan): string {
  const groups = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const group = items.filter((item) => item.kind === kind);
    const rows = group.slice(0, MOST_NAMED).map(({ name, bytes }) => [sizeText(bytes), oneLine(name)]);
    const rest = group.slice(MOST_NAMED);
    if (rest.length > 0) rows.push([sizeText(totalOf(rest)), `and ${rest.length} more, which --json lists`]);
    return group.length > 0
      ? `${heading}\n${columns(rows, { indent: '  ', labelWidth: 8, alignRight: (at) => at === 0 })}`
      : [];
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
