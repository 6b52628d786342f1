// What the user's words mean. Only a whole message is a command: "stop using Redis" is a correction.

const COMMANDS = {
  ship: /^(?:(?:just )?ship(?: it)?|just do it|enough)$/,
  stop: /^(?:stop|cancel|abort|halt)(?: it| here| the run)?$/,
  pause: /^pause$/,
  go: /^(?:resume|continue|go|go on|go ahead|y|yes|ok|okay|approved?|looks good)$/,
};

const FILLERS = new Set(['ok', 'okay', 'yes', 'please', 'now', 'thanks', 'lets', 'fine', 'great', 'enough']);

type Command = keyof typeof COMMANDS;

export function meaningOf(said: string): Command | 'correction' {
  const plain = said.toLowerCase().replace(/['’]/g, '');
  const words: string[] = plain.match(/[\p{L}\p{N}]+/gu) ?? [];
  const bare = words.filter((word) => !FILLERS.has(word)).join(' ') || (words[0] ?? '');
  return (Object.keys(COMMANDS) as Command[]).find((command) => COMMANDS[command].test(bare)) ?? 'correction';
}

export const isStop = (said: string): boolean => meaningOf(said) === 'stop';

export const endsTurns = (said: string): boolean => ['ship', 'stop'].includes(meaningOf(said));
