import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { readText } from '../base/files.ts';
import { installRoot, launcherPath, type Project } from '../base/places.mjs';
import { shellWord } from '../base/text.ts';
import { runProcess } from '../process/run.ts';
import { type DoctorFinding, fault, ok, warning } from './checks.ts';

const settingsSchema = z.object({
  disableAllHooks: z.boolean().optional(),
  enabledPlugins: z.record(z.string(), z.unknown()).optional(),
});

/** Runs the hook as a host would, then looks for a Claude Code setting that keeps it from running. */
export async function checkHooks(project: Project): Promise<DoctorFinding[]> {
  const tool_input = { command: `node ${shellWord(launcherPath)} status` };
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', cwd: project.root, tool_name: 'Bash', tool_input });
  const env = { ...process.env, CLAUDE_PROJECT_DIR: project.root };
  const hook = join(installRoot, 'hooks/hook.mjs');
  const { stdout } = await runProcess(process.execPath, [hook], { input, env, timeoutMs: 30_000 });
  if (!stdout.includes('"allow"')) {
    return [
      fault(
        `${hook} does not answer.`,
        'Install Conclave again, such as with `claude plugin install conclave@conclave`.',
      ),
    ];
  }

  const settings = claudeSettings(project);
  const hooks = settings.find(({ disableAllHooks }) => disableAllHooks !== undefined);
  if (hooks?.disableAllHooks) {
    const cost = 'Claude Code runs no hooks, so it prompts more and must retype each answer.';
    return [warning(cost, `Remove "disableAllHooks" from ${hooks.file}.`)];
  }
  const [name, enabled] =
    settings
      .flatMap(({ enabledPlugins = {} }) => Object.entries(enabledPlugins))
      .find(([key]) => key.startsWith('conclave@')) ?? [];
  if (name && !enabled)
    return [warning('The plugin is disabled in Claude Code.', `Run \`claude plugin enable ${shellWord(name)}\`.`)];
  return [ok(name ? 'They answer, and Claude Code has the plugin enabled' : 'They answer')];
}

/** The files that Claude Code can read, the one that wins first. */
function claudeSettings({ root }: Project): (z.infer<typeof settingsSchema> & { file: string })[] {
  const user = join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json');
  const files = [join(root, '.claude/settings.local.json'), join(root, '.claude/settings.json'), user];
  return files.filter(existsSync).flatMap((file) => {
    try {
      return { file, ...settingsSchema.parse(JSON.parse(readText(file))) };
    } catch {
      return [];
    }
  });
}
