import { clip } from '../../base/text.ts';
import { likelyMatches } from '../../blackboard/memory.ts';
import { all, Dismissed, type Flow, note, question } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { recall } from '../../run/steps.ts';
import type { Output } from './ballot/envelope.ts';
import { conclude, concludeUnheld } from './conclude.ts';
import { convene } from './convene.ts';
import { debate, declareCalls } from './debate.ts';
import type { Frame, Settings } from './record.ts';
import { earlierLine } from './report/report.ts';

interface CouncilInput {
  frame: Frame;
  settings: Settings;
  output: Output;
  /** Whether the user sees the frame before it is sent: a host wrote it, so they have not yet. */
  confirm: boolean;
}

export const PHASES = ['frame', 'round', 'experiment', 'clerk', 'verdict'];

export const council: Protocol<CouncilInput> = {
  name: 'council',
  version: 1,
  phases: PHASES,

  *flow({ frame: given, settings, output, confirm }): Flow<Conclusion> {
    const [{ sitting: seated, notice, obstacle }, memory] = yield* all([
      convene(given, settings),
      recall('frame/memory', { skill: 'council', task: given.question, type: 'council' }),
    ]);
    // Constraints go to the seats. Earlier verdicts go to the user alone, so that the blind round stays blind.
    const frame = { ...given, constraints: [...given.constraints, ...memory.constraints] };
    const sitting = { ...seated, frame };
    if (obstacle) return yield* concludeUnheld(sitting, obstacle, output);

    const earlier = likelyMatches(memory);
    yield* note('frame/notice', [notice, ...earlier.map(earlierLine), ...adviceOn(frame)].join('\n'));
    yield* declareCalls(sitting);
    if (confirm) yield* confirmSending(frameText(frame));

    return yield* conclude(yield* debate(sitting), { output, earlier });
  },
};

const adviceOn = ({ options }: Frame): string[] =>
  options.length > 0 ? [] : ['No options were given. Two to four (--option) make a sharper vote; going on without.'];

export function* confirmSending(text: string): Flow<void> {
  const choices = { go: 'Send it to these seats', cancel: 'Send nothing' };
  if ((yield* question('frame/confirm', { text, choices, fallback: 'go' })) === 'cancel') throw new Dismissed();
}

function frameText(frame: Frame): string {
  const parts = {
    Options: frame.options.map(({ text }) => text),
    'Entry points': frame.entryPoints,
    Symptoms: frame.symptoms,
    Criteria: frame.criteria,
    Constraints: frame.constraints,
  };
  const lines = Object.entries(parts).flatMap(([name, items]) =>
    items.length > 0 ? `${name}: ${items.join('; ')}` : [],
  );
  return ['Put this to the council?', clip(frame.question, 2000), ...lines].join('\n');
}
