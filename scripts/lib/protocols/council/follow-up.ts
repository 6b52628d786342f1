// One more question to a council that has sat: same frame, same seats, one round, and not blind.

import { distinct } from '../../base/lists.ts';
import { clip, oneLine, plural } from '../../base/text.ts';
import { action, type Flow } from '../../run/flow.ts';
import type { Conclusion, Protocol } from '../../run/protocol.ts';
import { recall } from '../../run/steps.ts';
import { changedPaths } from '../../workspace/trees.ts';
import type { Output } from './ballot/envelope.ts';
import type { Option } from './ballot/options.ts';
import { citationLines, letterOf } from './briefs.ts';
import { takeMinutes } from './clerk.ts';
import { announce, convene } from './frame.ts';
import { PHASES } from './protocol.ts';
import { answered, lastOf, optionText, type Settings, type StoredRecord } from './record.ts';
import { holdRound } from './round.ts';
import { concludeWithoutCouncil, giveVerdict } from './verdict.ts';

const MAX_NAMED_FILES = 200;

interface FollowUpInput {
  run: string;
  record: StoredRecord;
  text: string;
  /** Replace the earlier options, if there are any. */
  options: Option[];
  settings: Settings;
  output: Output;
}

export const followUp: Protocol<FollowUpInput> = {
  name: 'follow-up',
  version: 1,
  phases: PHASES,

  *flow({ run, record: before, text, options, settings, output }): Flow<Conclusion> {
    // Frame
    const { frame: old, members, snapshot, seed } = before.sitting;
    const question = `${old.question}\n\nFollow-up: ${text}`;
    const memory = yield* recall('frame/memory', { skill: 'council', task: question, type: 'council' });
    const frame = {
      ...old,
      question,
      options: options.length > 0 ? options : old.options,
      constraints: distinct([...old.constraints, ...memory.constraints]),
    };
    const { council, notice, obstacle } = yield* convene(frame, { ...settings, rounds: 1 }, members);
    if (obstacle) return yield* concludeWithoutCouncil(council, obstacle, output);

    const changed = yield* action('frame/changes', async ({ project }) => {
      const paths = (await changedPaths(project, snapshot.tree, council.snapshot.tree)).map(({ path }) => path);
      const more = paths.length - MAX_NAMED_FILES;
      return more > 0 ? [...paths.slice(0, MAX_NAMED_FILES), `and ${plural(more, 'more file')}`] : paths;
    });
    const since =
      changed.length > 0 ? `Changed since: ${clip(oneLine(changed.join(', ')), 400)}` : 'No file has changed since.';
    yield* announce(council, `${notice}\nThis follows run ${run}, and is not blind. ${since}`);
    const earlier = Object.keys(old.background ?? {}).filter((heading) => heading.startsWith('Council ')).length;
    const background = {
      ...old.background,
      [`Council ${earlier + 1}`]: answersOf(before),
      'Files changed since': changed,
    };
    const briefed = { ...council, seed, frame: { ...frame, background } };
    // Round
    const rounds = [yield* holdRound(briefed, [], 'council/follow-up')];
    // Clerk
    const minutes = yield* takeMinutes(briefed, rounds);
    // Verdict
    return yield* giveVerdict({ council: briefed, rounds, minutes, follows: { run, changed } }, { output });
  },
};

function answersOf({ sitting: council, rounds }: StoredRecord): object {
  const answers = rounds.flatMap((round) =>
    answered(round).map((vote) => ({
      round: round.number,
      peer: letterOf(council, vote.member),
      answer: vote.text,
      citations: citationLines(vote),
    })),
  );
  const last = lastOf(rounds);
  return {
    verdict: last.count.choice ? optionText(last, last.count.choice) : 'none',
    answers: answers.sort((a, b) => a.round - b.round || a.peer.localeCompare(b.peer)),
  };
}
