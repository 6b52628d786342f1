import { once } from '../../scripts/lib/base/once.ts';
import { sandbox } from '../support/sandbox.ts';

const box = sandbox({ git: false });

/** What `conclave NAME --help` says: `flags` maps each flag to its value's placeholder, and `subcommands` are names. */
export const helpOf = once(async (name) => {
  const { code, stdout, stderr } = await box.conclave([...name.split(' '), '--help']);
  if (code !== 0) throw new Error(stderr);
  const flags = [...stdout.matchAll(/^ {2}(?:-\w, )?(--?[\w-]+)(?: ([<[]\S+))?/gm)];
  const [, commands = ''] = stdout.split('\nCommands:\n');
  // A command that reads some flags itself names them where it describes its arguments.
  const among = /^Arguments:[\s\S]*?\n\n/m.exec(stdout)?.[0].match(/--[\w-]+/g) ?? [];
  return {
    usage: stdout.split('\n')[0],
    flags: Object.fromEntries([
      ...among.map((flag) => [flag, '']),
      ...flags.map(([, flag, value = '']) => [flag, value]),
    ]),
    subcommands: commands.match(/(?<=^ {2})[\w-]+/gm) ?? [],
  };
});
