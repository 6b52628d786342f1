import personas from '../../../../registry/personas.json' with { type: 'json' };
import { groupBy } from '../../base/lists.ts';
import { slug } from '../../base/text.ts';
import { type Available, absenceLines, exposureNotice } from '../../run/players.ts';
import type { Seat } from '../../seats/seat.ts';
import type { Member } from './record.ts';

const FULL_COUNCIL = 3;
const PERSONAS = Object.keys(personas);

/** For the briefs' templates. */
export const personaValues = ({ persona }: Member): object | undefined =>
  persona ? { name: persona, lens: personas[persona as keyof typeof personas] } : undefined;

export const memberFor = (seat: Seat): Member => ({
  key: seat.key,
  name: seat.display_name,
  vendor: seat.vendor,
  seat,
});

/**
 * Who sits. With subagents, the host's model gets exactly one place, and fills the table to three if it must. In a
 * terminal, a lone CLI takes all three. A host that cannot isolate workers fakes nothing.
 */
export function seatMembers({ seats, host }: Available, named: number): Member[] {
  const members = seats.map(memberFor);
  const [lone] = seats;
  if (!host) return lone && seats.length === 1 && named <= 1 ? threeOf(lone) : members;
  if (!host.subagents) return members;

  const hostSits = seats.some(({ vendor }) => vendor === host.vendor);
  const places = Math.max(seats.length < 2 ? FULL_COUNCIL - seats.length : 0, hostSits ? 0 : 1);
  const subagents = PERSONAS.slice(0, places).map((persona) => ({
    key: `subagent-${slug(persona)}`,
    name: `Subagent: ${persona}`,
    vendor: host.vendor ?? host.name,
    seat: null,
    persona,
  }));
  return [...members, ...subagents];
}

export const stillAvailable = (members: readonly Member[], { seats, host }: Available): Member[] =>
  members.filter(({ seat }) => (seat ? seats.some(({ record }) => record === seat.record) : host?.subagents));

/** Says where agreement is weaker than it looks; nothing if every member has a vendor of its own. */
export function sameVendorWarning(members: readonly Member[]): string | undefined {
  const sentences = [...groupBy(members, ({ vendor }) => vendor)].flatMap(([vendor, group]) => {
    const everyone = members.length === 2 ? 'Both seats' : `All ${members.length} seats`;
    const who = group.length === members.length ? everyone : group.map(({ name }) => name).join(', ');
    return group.length > 1 ? `${who} are one model family (${vendor}), so their agreement is of a weaker kind.` : [];
  });
  return sentences.join(' ') || undefined;
}

/** A member with what a reader should know of it. */
export function label(member: Member, members: readonly Member[]): string {
  const externals = members.filter(({ seat }) => seat);
  const guest = member.seat && externals.length === 1 && members.length > 1;
  const facts = [
    member.vendor,
    member.seat?.model,
    guest && 'guest',
    member.seat?.tools === false && 'cannot read files',
  ];
  return `${member.name} (${facts.filter(Boolean).join(', ')})`;
}

export function seatingNotice(members: readonly Member[], { absent, host, advice }: Available): string {
  const seats = members.flatMap(({ seat }) => seat ?? []);
  return [
    `Sitting: ${members.map((member) => label(member, members)).join(', ')}.`,
    ...absenceLines(absent),
    advice && "No other vendor's CLI can sit. `conclave detect-clis` says what to install.",
    sameVendorWarning(members),
    exposureNotice(seats, seats.length < members.length ? host : null),
  ]
    .filter(Boolean)
    .join('\n');
}

function threeOf(seat: Seat): Member[] {
  const models = [seat.model, ...seat.other_models.filter((model) => !seat.model?.includes(model))];
  return PERSONAS.slice(0, FULL_COUNCIL).map((persona, at) => {
    const key = `${seat.key}-${slug(persona)}`;
    const model = models[at] ?? seat.model;
    return {
      key,
      name: `${seat.display_name}: ${persona}`,
      vendor: seat.vendor,
      seat: { ...seat, key, model },
      persona,
    };
  });
}
