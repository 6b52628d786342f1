import { listed } from '../../../base/text.ts';
import { exhibits, list, type Section, section, text } from '../../../report/document.ts';
import { answered, type CouncilRecord, nameOf, optionText, type Round } from '../record.ts';
import { loneFiles, type Passage, sharedPassages } from './insights.ts';

/** Only a blind round can show independence, and only for code that the frame did not point to. */
export function evidenceSections({ sitting, rounds, follows }: CouncilRecord): Section[] {
  const first = rounds[0] as Round;
  const passages = sharedPassages(first);
  const names = ({ votes }: Passage): string =>
    votes.length > 2 && votes.length === sitting.members.length
      ? `all ${votes.length} seats`
      : listed(votes.map(({ member }) => nameOf(sitting, member)));
  const vendors = ({ votes }: Passage): number =>
    new Set(votes.map(({ member }) => sitting.members.find(({ key }) => key === member)?.vendor)).size;
  const pointedTo = ({ citation }: Passage): boolean =>
    [sitting.frame.question, ...sitting.frame.entryPoints].some((given) => given.includes(citation.path));
  const independent = passages.filter((passage) => !follows && vendors(passage) > 1 && !pointedTo(passage));
  const contested = passages.filter(({ votes }) => new Set(votes.map(({ choice }) => choice)).size > 1);
  const shared = passages.filter((passage) => !independent.includes(passage) && !contested.includes(passage));
  const sides = ({ votes }: Passage): string =>
    votes.map(({ member, choice }) => `${nameOf(sitting, member)} for ${optionText(first, choice ?? '')}`).join(', ');
  const shown = (some: Passage[], note: (passage: Passage) => string) =>
    exhibits(some.map((passage) => ({ ...passage.citation, note: note(passage) })));

  const answers = rounds.flatMap(answered);
  const invented = answers.flatMap(({ member, evidence }) =>
    evidence
      .filter(({ status }) => status === 'not_found')
      .map((citation) => ({ ...citation, note: nameOf(sitting, member) })),
  );
  const returned = answers.flatMap(({ member, sentBack }) =>
    sentBack.slice(0, 1).map(({ faults }) => `Sent back to ${nameOf(sitting, member)}: ${faults.join(' ')}`),
  );
  const lone = loneFiles(rounds).map(({ path, member }) => `\`${path}\`: ${nameOf(sitting, member)}`);
  return [
    ...section('Evidence that several found independently', shown(independent, names)),
    ...section('Evidence that several cited', shown(shared, names)),
    ...section('Same code, different judgement', shown(contested, sides)),
    ...section('Files that only one seat cited', list(lone)),
    ...section('Caught by the checks', exhibits(invented), ...returned.map(text)),
  ];
}
