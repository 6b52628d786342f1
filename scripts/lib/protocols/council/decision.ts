import { distinct } from '../../base/lists.ts';
import { foundLines } from '../../evidence/citation.ts';
import type { Decision } from '../../report/decision.ts';
import { type CouncilRecord, countedIn, lastOf, nameOf, optionText, type Vote } from './record.ts';
import { margins, reasonOf, sidesOf } from './report/summary.ts';

export function decisionOf(record: CouncilRecord): Decision {
  const { council, rounds, minutes } = record;
  const last = lastOf(rounds);
  const { backers, dissenters } = sidesOf(last);
  const { choice, outcome } = last.count;
  const counted = rounds.flatMap(countedIn);
  const camp = (id: string): Vote[] =>
    council.members.flatMap(({ key }) => counted.findLast((vote) => vote.member === key && vote.choice === id) ?? []);
  return {
    context: council.frame.question,
    drivers: [...council.frame.criteria, ...council.frame.constraints],
    options: last.options.map(({ id, text }) => ({
      name: text,
      pros: distinct(camp(id).map(reasonOf)),
      cons: said(camp(id), 'top_risk'),
    })),
    chosen: choice && optionText(last, choice),
    because: minutes?.why || (backers[0] ? reasonOf(backers[0]) : ''),
    deciders: backers.map(({ member }) => nameOf(council, member)),
    standing: `${outcome}: ${margins(record)}`,
    risks: minutes?.main_risk ? [minutes.main_risk] : said(backers, 'top_risk'),
    evidence: foundLines(backers.flatMap(({ evidence }) => evidence)),
    dissent: [
      ...dissenters.map(
        (vote) => `${nameOf(council, vote.member)}, for ${optionText(last, vote.choice)}: ${reasonOf(vote)}`,
      ),
      ...(minutes?.dissent ? [minutes.dissent] : []),
    ],
    reopenIf: said(backers, 'would_change_mind'),
  };
}

const said = (votes: readonly Vote[], field: 'top_risk' | 'would_change_mind'): string[] =>
  distinct(votes.flatMap(({ ballot }) => ballot?.[field] ?? []));
