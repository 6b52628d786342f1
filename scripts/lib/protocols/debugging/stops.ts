// Each way in which a run ends without a fix: why, and what the user can do next.
import type { AgentFailure } from '../../run/agent.ts';

const NEW_FACTS = 'Start again with a new fact, such as a log, a failing input or a good revision (`--good`).';
const WAR_ROOM = 'Take it to `/war-room`, which adds instrumentation and research.';
const COUNCIL = 'Ask `/council` whether the design should change.';

export const STOPS = {
  repeated_hypothesis: { reason: 'one hypothesis failed twice', options: [NEW_FACTS, WAR_ROOM] },
  oscillation: {
    reason: 'two criteria break each other in turn',
    options: ['Decide which of the two behaviours is right, and start again with that.', COUNCIL],
  },
  worse: { reason: 'the last fix made things worse', options: [NEW_FACTS, WAR_ROOM] },
  iteration_limit: { reason: 'five iterations found no fix', options: [NEW_FACTS, WAR_ROOM, COUNCIL] },
  three_tries: { reason: 'three fixes failed their review', options: [NEW_FACTS, COUNCIL] },
  design_problem: {
    reason: 'three fixes failed, which points to a problem in the design',
    options: [COUNCIL, NEW_FACTS],
  },
  no_cause: { reason: 'no cause could be confirmed', options: [NEW_FACTS] },
  external: {
    reason: 'the cause lies outside the project',
    options: ['Report it to its owner.', 'Start again, and ask for a workaround.'],
  },
  limitation: { reason: 'this is a known limitation', options: ['Accept it, or plan the change with `/planning`.'] },
  user: { reason: 'stopped at your word', options: [NEW_FACTS] },
  no_calls: {
    reason: 'the limit on model calls, tokens or cost was reached',
    options: ['Start again with a higher `--max-calls`, `--max-tokens` or `--max-cost`.'],
  },
  no_answer: { reason: 'a role gave no usable answer', options: ['Start again.'] },
} satisfies Record<string, { reason: string; options: string[] }>;

export type Stop = keyof typeof STOPS;

/** The failures after which no further step could be taken either. */
export function interruption(failure: AgentFailure | undefined): Stop | undefined {
  if (failure?.kind === 'withdrawn') return 'user';
  return failure?.kind === 'no-calls-left' ? 'no_calls' : undefined;
}

export const stopFor = (failure: AgentFailure): Stop => interruption(failure) ?? 'no_answer';
