// What the citations show when they are laid side by side. Only those that code found in the tree count.
import { groupBy } from '../../../base/lists.ts';
import { type CheckedCitation, isFound } from '../../../evidence/citation.ts';
import { exhibits, list, type Section, section, text } from '../../../report/document.ts';
import { answered, type CouncilRecord, nameOf, optionText, type Round, type Vote } from '../record.ts';
import { namesOf } from './summary.ts';

interface Passage {
  citation: CheckedCitation;
  votes: Vote[];
}

/** Only a blind round can show independence, and only for code that the frame did not point to. */
export function evidenceSections({ council, rounds, follows }: CouncilRecord): Section[] {
  const first = rounds[0] as Round;
  const passages = sharedPassages(first);
  const names = ({ votes }: Passage): string =>
    votes.length > 2 && votes.length === council.members.length ? `all ${votes.length} seats` : namesOf(council, votes);
  const vendors = ({ votes }: Passage): number =>
    new Set(votes.map(({ member }) => council.members.find(({ key }) => key === member)?.vendor)).size;
  const pointedTo = ({ citation }: Passage): boolean =>
    [council.frame.question, ...council.frame.entryPoints].some((given) => given.includes(citation.path));
  const independent = passages.filter((passage) => !follows && vendors(passage) > 1 && !pointedTo(passage));
  const contested = passages.filter(({ votes }) => new Set(votes.map(({ choice }) => choice)).size > 1);
  const shared = passages.filter((passage) => !independent.includes(passage) && !contested.includes(passage));
  const sides = ({ votes }: Passage): string =>
    votes.map(({ member, choice }) => `${nameOf(council, member)} for ${optionText(first, choice)}`).join(', ');
  const shown = (some: Passage[], note: (passage: Passage) => string) =>
    exhibits(some.map((passage) => ({ ...passage.citation, note: note(passage) })));

  const answers = rounds.flatMap(answered);
  const invented = answers.flatMap(({ member, evidence }) =>
    evidence
      .filter(({ status }) => status === 'not_found')
      .map((citation) => ({ ...citation, note: nameOf(council, member) })),
  );
  const returned = answers.flatMap(({ member, sentBack }) =>
    sentBack.slice(0, 1).map(({ faults }) => `Sent back to ${nameOf(council, member)}: ${faults.join(' ')}`),
  );
  const cited = answers.flatMap(({ member, evidence }) =>
    evidence.filter(isFound).map(({ path }) => ({ path, member })),
  );
  const lone = [...groupBy(cited, ({ path }) => path)].flatMap(([path, [one, ...others]]) =>
    one && others.every(({ member }) => member === one.member) ? `\`${path}\`: ${nameOf(council, one.member)}` : [],
  );
  return [
    ...section('Evidence that several found independently', shown(independent, names)),
    ...section('Evidence that several cited', shown(shared, names)),
    ...section('Same code, different judgement', shown(contested, sides)),
    ...section('Files that only one seat cited', list(lone)),
    ...section('Caught by the checks', exhibits(invented), ...returned.map(text)),
  ];
}

/** The passages that several members cited in one round, give or take a line. */
function sharedPassages({ votes }: Round): Passage[] {
  const passages: Passage[] = [];
  for (const vote of votes) {
    for (const citation of vote.evidence.filter(isFound)) {
      const known = passages.find(
        ({ citation: { path, line } }) => path === citation.path && Math.abs((line ?? 0) - (citation.line ?? 0)) <= 1,
      );
      if (!known) passages.push({ citation, votes: [vote] });
      else if (!known.votes.includes(vote)) known.votes.push(vote);
    }
  }
  return passages.filter((passage) => passage.votes.length > 1);
}
