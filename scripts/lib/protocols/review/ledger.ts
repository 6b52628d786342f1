// What a branch's reviews remember. It names no commit that it needs, so it outlives a force-push and a fresh checkout.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { badInput } from '../../base/errors.ts';
import { listPaths, readText, writeUsersFile } from '../../base/files.ts';
import { distinct } from '../../base/lists.ts';
import { parseJson, validate } from '../../base/parse.ts';
import { folderKey, type Project } from '../../base/places.mjs';
import { filled } from '../../base/schemas.ts';
import { listed } from '../../base/text.ts';
import { recordEvent } from '../../blackboard/events.ts';
import { exclusively } from '../../process/lock.ts';
import { tryGit } from '../../workspace/git.ts';
import { type Finding, isReproduced, SEVERITIES, type Test, testedClaim } from './findings.ts';

const FORMAT = 1;

export interface Ledger {
  format: typeof FORMAT;
  /** The number of the next id. */
  next: number;
  /** The run that took ids last, so that it gets the same ones if it must ask again. */
  taken?: { run: string; first: number };
  /** The last complete review. */
  reviewed?: { patch: string; by: string[] };
  /** Those that are open or dismissed. */
  findings: Finding[];
}

export const EMPTY_LEDGER: Ledger = { format: FORMAT, next: 1, findings: [] };

const texts = z.array(z.string());
const anchorSchema = z.looseObject({ path: filled, line: z.number(), own: texts, before: texts, after: texts });
const claimSchema = z.looseObject({
  title: z.string(),
  detail: z.string(),
  quote: z.string(),
  place: z.looseObject({ path: filled, anchor: anchorSchema }),
  test: z.object({ path: filled, content: z.string(), command: filled }).optional(),
});
const ledgerSchema = z.looseObject({
  format: z.literal(FORMAT),
  next: z.number().int().positive(),
  reviewed: z.object({ patch: z.string(), by: texts }).optional(),
  findings: z
    .array(
      z.looseObject({
        id: z.string().regex(/^F\d+$/),
        state: z.enum(['open', 'dismissed']),
        severity: z.enum(SEVERITIES),
        claims: z.array(claimSchema).min(1),
        opinions: z.array(z.looseObject({})),
      }),
    )
    .refine((findings) => distinct(findings.map(({ id }) => id)).length === findings.length, 'two have the same id'),
});

/** In the user's state folder, where no repository can supply one. Every detached HEAD shares one. */
export async function branchLedger(project: Project): Promise<string> {
  const { stdout } = await tryGit(project.root, ['symbolic-ref', '-q', 'HEAD']);
  return ledgerOf(project, stdout.trim() || 'HEAD');
}

/** The ledgers of branches that are gone. None, where git cannot list those that are left. */
export async function orphanedLedgers(project: Project): Promise<string[]> {
  const files = listPaths(join(project.state, 'reviews'));
  if (files.length === 0) return [];
  const { code, stdout } = await tryGit(project.root, ['for-each-ref', '--format=%(refname)', 'refs/heads']);
  const live = [await branchLedger(project), ...['HEAD', ...stdout.split('\n')].map((ref) => ledgerOf(project, ref))];
  return code === 0 ? files.filter((file) => !live.includes(file)) : [];
}

const ledgerOf = (project: Project, ref: string): string => join(project.state, 'reviews', `${folderKey(ref)}.json`);

export function readLedger(file: string): Ledger {
  const text = existsSync(file) ? readText(file) : '';
  if (!text.trim()) return EMPTY_LEDGER;
  const cure =
    "It is damaged, it is no review's ledger, or a newer Conclave wrote it. Move it away to begin a new one.";
  const ledger = validate(ledgerSchema, parseJson(text, file, cure), file, cure) as unknown as Ledger;
  return { ...ledger, next: nextNumber(ledger.next, ledger.findings) };
}

/** Past every id that is in use, whatever a hand or a merge made of `next`. */
export const nextNumber = (next: number, findings: readonly Finding[]): number =>
  Math.max(next, ...findings.map(({ id }) => Number(id.slice(1)) + 1));

/** Under a lock, since a dismissal or another review may come while a review runs. */
export const changeLedger = (project: Project, file: string, edit: (ledger: Ledger) => Ledger): Promise<Ledger> =>
  exclusively(join(project.state, 'reviews.lock'), () => {
    const edited = edit(readLedger(file));
    writeUsersFile(file, `${JSON.stringify(edited, null, 2)}\n`);
    return edited;
  });

/** The first of `count` numbers that no finding has had. */
export async function takeIds(project: Project, file: string, run: string, count: number): Promise<number> {
  const { taken } = await changeLedger(project, file, (ledger) =>
    ledger.taken?.run === run ? ledger : { ...ledger, next: ledger.next + count, taken: { run, first: ledger.next } },
  );
  return taken?.first ?? 1;
}

/** Lays a review's ledger over the stored one, and keeps what others did to that since the review read it. */
export function mergeLedgers(read: Ledger, ours: Ledger, stored: Ledger): Ledger {
  const find = ({ findings }: Ledger, id: string): Finding | undefined => findings.find((each) => each.id === id);
  const findings = distinct([...ours.findings, ...stored.findings].map(({ id }) => id)).flatMap((id) => {
    const [was, now] = [find(read, id), find(stored, id)];
    if (!was) return now ?? find(ours, id) ?? [];
    return now?.state === was.state ? (find(ours, id) ?? []) : (now ?? []);
  });
  return { ...stored, reviewed: ours.reviewed, next: Math.max(ours.next, stored.next), findings };
}

export async function dismiss(project: Project, file: string, ids: readonly string[], reason: string): Promise<Ledger> {
  const before = readLedger(file);
  const chosen = ids.map((id) => findingIn(before, id));
  const ledger = await changeLedger(project, file, (stored) => ({
    ...stored,
    findings: stored.findings.map((each) =>
      chosen.some(({ id }) => id === each.id) ? { ...each, state: 'dismissed', reason } : each,
    ),
  }));
  for (const finding of chosen.filter(({ state }) => state === 'open')) recordFate({ project }, finding, 'dismissed');
  return ledger;
}

/** A finding as a problem for `fix`, with its test if that fails. */
export function findingProblem(file: string, id: string): { problem: string; test: Test | null } {
  const finding = findingIn(readLedger(file), id);
  const { title, place, quote } = finding.claims[0];
  const { test, testRun } = testedClaim(finding) ?? {};
  const where = `${place.path}:${place.line}${place.removed ? ', a line that was removed' : ''}: ${quote}`;
  const problem = [title, ...distinct(finding.claims.map(({ detail }) => detail)), where].filter(Boolean).join('\n\n');
  return { problem, test: (isReproduced(finding) && !testRun?.broken && test) || null };
}

function findingIn({ findings }: Ledger, id: string): Finding {
  const finding = findings.find((each) => each.id === id.trim().toUpperCase());
  if (finding) return finding;
  const open = findings.flatMap((each) => (each.state === 'open' ? each.id : []));
  throw badInput(
    `This branch's reviews have no open finding ${id}.`,
    open.length > 0 ? `Name ${listed(open, 'or')}.` : 'Run `conclave review`, or name its ledger with --ledger.',
  );
}

/** Counts a finding for each seat that raised it. */
export function recordFate(
  { project, run, key }: { project: Project; run?: string; key?: string },
  finding: Finding,
  fate: 'raised' | 'reproduced' | 'fixed' | 'dismissed',
): void {
  for (const seat of distinct(finding.claims.map((claim) => claim.seat))) {
    recordEvent(
      project,
      'finding_changed',
      { run, seat, finding: finding.id, fate },
      key && `${key}/${finding.id}/${seat}/${fate}`,
    );
  }
}
