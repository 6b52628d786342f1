// What `claude plugin validate` misses.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import glob from 'fast-glob';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { installRoot } from '../../scripts/lib/base/places.mjs';
import { parseFrontMatter } from '../../scripts/lib/base/yaml.ts';
import { helpOf } from './help.ts';

const TOOLS = ['Read', 'Grep', 'Glob', 'Edit', 'Write', 'Bash', 'WebFetch', 'WebSearch'];
const LAUNCHER = /node "\$\{CLAUDE_PLUGIN_ROOT\}\/scripts\/conclave\.mjs"/g;

const find = (pattern) => glob.sync(pattern, { cwd: installRoot }).sort();
const read = (path) => readFileSync(join(installRoot, path), 'utf8');
const load = (path) => ({ path, ...parseFrontMatter(read(path), path) });
const skills = find('skills/*/SKILL.md').map((path) => ({ name: basename(dirname(path)), ...load(path) }));
const agents = find('agents/*.md').map((path) => ({ name: basename(path, '.md'), ...load(path) }));

const toolList = z
  .string()
  .refine((list) => list.split(/, */).every((rule) => TOOLS.includes(rule.split('(')[0])), 'unknown tool');

describe.each(skills)('the $name skill', ({ name, path, data, body }) => {
  test('has sound front matter', () => {
    z.strictObject({
      name: z.literal(name),
      description: z.string().min(40).max(300),
      'argument-hint': z.string().optional(),
      'allowed-tools': toolList,
    }).parse(data);
    // A rule without a command would also cover approve, apply and prove where hooks are off.
    expect(data['allowed-tools']).not.toMatch(/Bash(?!\()|(mjs"?|\(node) (\*|approve|apply|prove|clean)/);
  });

  test('is short, and calls the launcher by a path that every host can resolve', () => {
    expect(read(path).match(/\S+/g).length).toBeLessThanOrEqual(1200);
    expect(body).toMatch(LAUNCHER);
    expect(body).toContain("two above this skill's folder");
  });
});

test.each(agents)('the $name agent has sound front matter', ({ name, data }) => {
  z.strictObject({
    name: z.literal(name),
    description: z.string().startsWith('Conclave only.'),
    tools: toolList,
    tier: z.enum(['scan', 'planning', 'execution', 'review']),
    model: z.enum(['haiku', 'sonnet', 'opus']).optional(),
    maxTurns: z.coerce.number().int().optional(),
  }).parse(data);
});

test('all descriptions together stay within 3,500 characters', () => {
  expect([...skills, ...agents].map(({ data }) => data.description).join('').length).toBeLessThanOrEqual(3500);
});

test.each(find('scripts/lib/**/protocol.ts').filter((path) => /^ +phases: (?!readonly)/m.test(read(path))))(
  'the phases in %s are the headings of its skill',
  async (path) => {
    const protocols = Object.values(await import(join(installRoot, path))).filter((value) => value?.phases);
    const even = (phase) => phase.toLowerCase().replaceAll('-', ' ');
    expect(protocols).not.toEqual([]);
    for (const { name, phases } of protocols) {
      const skill = skills.find((each) => each.name === name) ?? skills.find((each) => path.includes(`/${each.name}/`));
      expect(skill, `a skill for ${name}`).toBeDefined();
      const section = /^## Phases\n([\s\S]*?)(?=^## |$(?![\s\S]))/m.exec(skill.body)[1];
      expect(section.match(/(?<=^### ).+/gm).map(even)).toEqual(phases.map(even));
    }
  },
);

describe.each([...find('skills/**/*.md'), 'docs/hosts.md'])('%s', (path) => {
  const text = read(path);

  test('links to files that exist', () => {
    const links = text.match(/(?<=\]\()(?!https?:)[^)#]+/g) ?? [];
    expect(links.filter((link) => !existsSync(join(installRoot, dirname(path), link)))).toEqual([]);
  });

  test('mentions only commands and flags that exist', async () => {
    const code =
      text
        .replace(LAUNCHER, 'conclave')
        .replaceAll('\\\n', '')
        .match(/```[\s\S]*?```|`[^`\n]+`/g) ?? [];
    const known = new Set();
    for (const line of code.flatMap((span) => span.match(/(?<=^|`)conclave [a-z][^`\n]*/gm) ?? [])) {
      for (const flag of await checkCall(line)) known.add(flag);
    }
    // A flag that stands alone belongs to one of the commands that its skill calls.
    const alone = path.endsWith('SKILL.md') ? code.flatMap((span) => /^`(--[\w-]+)/.exec(span)?.[1] ?? []) : [];
    expect(alone.filter((flag) => !known.has(flag))).toEqual([]);
  });
});

/** Holds one call against its command's help, and returns that command's flags. */
async function checkCall(line) {
  const [, command, ...words] = line.replace(/'[^']*'|"[^"]*"/g, 'TEXT').split(/[\s[\]|]+/);
  const { subcommands } = await helpOf(command);
  const subcommand = subcommands.length > 0 && /^[a-z]/.test(words[0] ?? '') && words[0];
  if (subcommand) expect(subcommands, line).toContain(subcommand);
  const flags = Object.keys((await helpOf(subcommand ? `${command} ${subcommand}` : command)).flags);
  expect(flags, line).toEqual(expect.arrayContaining(words.filter((word) => /^--\w/.test(word))));
  return flags;
}
