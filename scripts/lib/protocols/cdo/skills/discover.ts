import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { isInside, listFolder, readText } from '../../../base/files.ts';
import { distinctBy } from '../../../base/lists.ts';
import type { Project } from '../../../base/places.mjs';
import { clip, oneLine } from '../../../base/text.ts';
import { type FrontMatter, parseFrontMatter } from '../../../base/yaml.ts';

const MAX_FILE_BYTES = 2 ** 20;
const MAX_DESCRIPTION = 300;
const MAX_SKILL_TEXT = 4000;
const MOST_SKILLS = 500;
const HOST_FOLDERS = ['.claude', '.agents', '.codex', '.gemini'];

const installsSchema = z.array(z.object({ installPath: z.string(), projectPath: z.string().optional() }));
const pluginsSchema = z.object({ plugins: z.record(z.string(), installsSchema) });

export interface Skill {
  name: string;
  description: string;
  path: string;
}

/** The project's skills, the user's, and those of installed plugins. Of two with one name, the earlier counts. */
export function discoverSkills(project: Project): Skill[] {
  const under = (root: string): Skill[] => HOST_FOLDERS.flatMap((host) => skillsIn(join(root, host, 'skills')));
  // A repository could link to any file of the user's, and a skill's text is sent to models.
  const projects = under(project.root).filter(({ path }) => isInside(project.root, realpathSync(path)));
  const all = [...projects, ...under(homedir()), ...pluginSkills(project)];
  return distinctBy(all, ({ name }) => name).slice(0, MOST_SKILLS);
}

/** As much of a skill as goes into a brief. */
export const skillText = ({ path, description }: Skill): string =>
  clip(`${description}\n\n${readSkill(path)?.body.trim() ?? ''}`, MAX_SKILL_TEXT);

function skillsIn(folder: string, prefix = ''): Skill[] {
  return listFolder(folder).flatMap((name) => {
    const path = join(folder, name, 'SKILL.md');
    const { description, 'disable-model-invocation': manual } = readSkill(path)?.data ?? {};
    if (typeof description !== 'string' || manual === 'true') return [];
    return { name: oneLine(prefix + name), description: clip(oneLine(description), MAX_DESCRIPTION), path };
  });
}

function pluginSkills(project: Project): Skill[] {
  const list = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'plugins', 'installed_plugins.json');
  const installed = ifReadable(list, (text) => pluginsSchema.parse(JSON.parse(text)).plugins) ?? {};
  return Object.entries(installed).flatMap(([key, installs]) => {
    const [plugin] = key.split('@');
    const here = installs.find(({ projectPath }) => !projectPath || isInside(projectPath, project.root));
    // Our own skills start runs, which no agent may do.
    return here && plugin !== 'conclave' ? skillsIn(join(here.installPath, 'skills'), `${plugin}:`) : [];
  });
}

const readSkill = (path: string): FrontMatter | undefined => ifReadable(path, (text) => parseFrontMatter(text, path));

/** These files belong to other tools, and a broken one is no reason to stop a deliberation. */
function ifReadable<T>(path: string, parse: (text: string) => T): T | undefined {
  try {
    return existsSync(path) ? parse(readText(path, MAX_FILE_BYTES)) : undefined;
  } catch {
    return undefined;
  }
}
