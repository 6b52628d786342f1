// An epic in the project's beads tracker. We never run `bd init`, which installs hooks and edits the repository.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import * as z from 'zod';
import { errorMessage } from '../../../base/errors.ts';
import { listFolder } from '../../../base/files.ts';
import type { Project } from '../../../base/places.mjs';
import { clip, oneLine } from '../../../base/text.ts';
import { runProcess } from '../../../process/run.ts';
import { type ActionContext, action, approval, type Flow, note } from '../../../run/flow.ts';

const TIMEOUT_MS = 60_000;
/** No push, no backup commit and no usage figures on our account. */
const QUIET = { BD_BACKUP_ENABLED: 'false', BD_DISABLE_METRICS: '1', DOLT_DISABLE_EVENT_FLUSH: '1' };

const issueSchema = z.object({ id: z.string().regex(/^\w[\w.-]*$/) });
/** Newer releases can wrap any answer so. */
const envelopeSchema = z.object({ schema_version: z.unknown(), data: z.json() });

interface Attempt {
  id?: string;
  trouble?: string;
}

/** Returns the epic's id. Whatever stands in the way is told, and the run goes on without one. */
export function* openEpic(problem: string): Flow<string | null> {
  const { obstacle, hooks } = yield* action('tracker', ({ project }) => inspectTracker(project));
  const why = "bd would run the project's own scripts as it opens and closes the epic.";
  const allowed = hooks.length === 0 || (yield* approval('hooks', { why, commands: hooks, optional: true }));
  const refusal = allowed ? obstacle : "its tracker's hooks were not approved";
  const { id, trouble }: Attempt = refusal
    ? { trouble: refusal }
    : yield* action('epic', (context) => tried(createEpic(context, problem)));
  yield* note('notice', id ? `Tracked as the beads epic ${id}.` : `Going on without a beads epic: ${trouble}.`);
  return id ?? null;
}

export function* closeEpic(id: string, reason: string): Flow<void> {
  const close = (project: Project): Promise<string> => bd(project, ['close', id, `--reason=${reason}`]).then(() => id);
  const { trouble } = yield* action('close', ({ project }) => tried(close(project)));
  if (trouble) yield* note('notice', `The beads epic ${id} is still open: ${trouble}. \`bd close ${id}\` closes it.`);
}

function inspectTracker(project: Project): { obstacle?: string; hooks: string[] } {
  const tracker = join(dirname(project.store), '.beads');
  if (!which.sync('bd', { nothrow: true })) return { obstacle: 'bd is not installed', hooks: [] };
  if (!existsSync(tracker)) return { obstacle: 'this project has no tracker (`bd init` makes one)', hooks: [] };
  const hooks = listFolder(join(tracker, 'hooks')).filter((name) => name.startsWith('on_'));
  return { hooks: hooks.map((name) => join(tracker, 'hooks', name)) };
}

/** The label finds the epic again if this action runs twice. */
async function createEpic({ project, run }: ActionContext, problem: string): Promise<string> {
  const label = `conclave-${run}`;
  const [existing] = z
    .array(issueSchema)
    .parse(payloadOf(await bd(project, ['list', '--all', `--label=${label}`])) ?? []);
  if (existing) return existing.id;
  const title = `--title=CDO: ${clip(oneLine(problem), 100)}`;
  const fields = [title, `--description=${clip(problem, 4000).replaceAll('\0', '')}`, `--labels=${label}`];
  return issueSchema.parse(payloadOf(await bd(project, ['create', '--type=epic', ...fields]))).id;
}

function payloadOf(output: string): unknown {
  const answer = JSON.parse(output);
  const envelope = envelopeSchema.safeParse(answer);
  return envelope.success ? envelope.data.data : answer;
}

/** A database server that bd starts for itself ends with bd, as all that our processes start does. */
async function bd(project: Project, args: string[]): Promise<string> {
  const options = { cwd: project.root, env: { ...process.env, ...QUIET }, timeoutMs: TIMEOUT_MS };
  const { code, ended, stdout, stderr } = await runProcess('bd', ['--sandbox', '--json', ...args], options);
  if (code === 0) return stdout;
  const said = /"error": ?"((?:[^"\\]|\\[^n])*)/.exec(stdout + stderr)?.[1] ?? (stderr.trim() || ended);
  throw new Error(`bd ${args[0]} failed (${said})`);
}

const tried = (work: Promise<string>): Promise<Attempt> =>
  work.then(
    (id) => ({ id }),
    (error) => ({ trouble: clip(oneLine(errorMessage(error)), 300) }),
  );
