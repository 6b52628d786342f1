import { join } from 'node:path';
import mustache from 'mustache';
import { readText } from '../../base/files.ts';
import { once } from '../../base/once.ts';
import { installRoot, type Project } from '../../base/places.mjs';
import { clip, fenced } from '../../base/text.ts';
import { toYaml } from '../../base/yaml.ts';
import { maskSecrets } from '../../secrets/mask.ts';
import type { AgentStep } from '../agent.ts';
import { loadRole } from './roles.ts';

export const SEAT_TIMEOUT_S = 300;
const MAX_RETURNED_ANSWER = 40_000;

/** All that an agent is told: its role, its task, where to work, the material as quoted data, and how to answer. */
export async function composeBrief(
  project: Project,
  spec: AgentStep<unknown>,
  sentBack?: { text: string; faults: string[] },
): Promise<string> {
  const seat = spec.player?.seat;
  const { snapshot, folder } = spec.workspace ?? {};
  // An answer that is sent back returns to its own author, who is to mend it and not to copy a mask.
  const { values = {}, material = {} } = spec;
  const safe = await maskSecrets(project, { values, material, faults: sentBack?.faults ?? [] }, 'brief');
  return render('brief', {
    role: spec.role,
    instructions: loadRole(spec.role).instructions,
    task: render(spec.task, safe.values).trim(),
    toolless: seat?.tools === false,
    snapshot: seat?.tools === false ? undefined : snapshot,
    dependencies: snapshot?.dependencies.join(', '),
    worktree: folder,
    project: !spec.workspace && project.root,
    deadline: seat && (spec.timeout ?? SEAT_TIMEOUT_S),
    material: quoted(safe.material),
    shape: spec.answer.shape?.(),
    sentBack: sentBack && {
      faults: fenced(safe.faults.map((fault) => `- ${fault}`).join('\n')),
      text: fenced(clip(sentBack.text, MAX_RETURNED_ANSWER)),
    },
  });
}

const template = once((name: string) => readText(join(installRoot, 'briefs', `${name}.md`)));

const render = (name: string, values: object): string =>
  mustache.render(template(name), values, (partial) => template(partial), { escape: String });

function quoted(material: Record<string, unknown>): string {
  const given = Object.entries(material).filter(([, value]) => value && !(Array.isArray(value) && value.length === 0));
  const block = (value: unknown): string =>
    typeof value === 'string' ? fenced(value) : fenced(toYaml(lean(value)), 'yaml');
  return given.map(([heading, value]) => `### ${heading}\n\n${block(value)}`).join('\n\n');
}

/** Checked citations keep their status and lose the lines around them, which the reader can open. */
const lean = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value, (key, field) => (key === 'excerpt' || key === 'cited_line' ? undefined : field)));
