// Plans made without a run, by the code that a run writes them with.
import { planText } from '../../scripts/lib/protocols/planning/write.ts';
import { design, PLAN, proposal, shop } from './support.ts';

export function planOf({ scope = {}, words = 'Some words.', killCriteria = [], ...changed } = {}) {
  const { must_haves, ...rest } = { ...proposal, exclusions: ['No stacking of codes', 'No gift cards'], ...scope };
  const items = must_haves.map((item, at) => ({
    id: `M${at + 1}`,
    status: 'locked',
    positions: [],
    assumptions: [words],
    ...item,
  }));
  const points = [{ id: 'M1', claim: words, positions: [words], outcome: 'locked' }];
  const citations = [{ path: words, line: 1, quote: words, status: 'verified', note: 'Architect' }];
  const round = { title: 'Scope', verdict: words, points, citations, gaps: [] };
  const debate = {
    frame: { feature: 'coupons', mode: 'full', brief: words },
    scope: { ...rest, items, round },
    design: { ...design, data_changes: [], dependencies: [words], ...changed },
    advice: { design: { critique: [words] }, gtm: {}, citations: [] },
    assessment: { confidence: { advocate: 'high' }, accepted: [words], conditions: [words], killCriteria },
    ...{ changed: [words], riskNotes: [], rounds: [round] },
  };
  return planText(debate, { status: 'approved', obstacles: [words] }, '20260101-000000-aaaaa');
}

/** The shop with a committed plan, as a fresh clone has it: with no record. */
export function plannedShop(changed = {}, options = {}) {
  const box = shop(options);
  box.write({ [PLAN]: planOf(changed) });
  box.commit('Plan coupons');
  return box;
}

export const edit = (box, from, to) => box.write({ [PLAN]: box.read(PLAN).replaceAll(from, to) });

/** What someone does who wants an edit to pass unseen. */
export async function rehash(box) {
  const { json } = await box.conclave(['scope-hash', 'compute', PLAN, '--json']);
  edit(box, /^(scope_hash|boundary_hash): .*/gm, (_, key) => `${key}: ${json[key]}`);
}
