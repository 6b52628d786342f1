import type { Config } from '../base/config.ts';
import { absenceOf, type Detection, detect, type Found } from './detect.ts';
import { type Probing, probe } from './probe.ts';
import { isEndpoint, type SeatRecord, seatOf } from './record.ts';
import { denialOf, exclusionOf, refuseUnknownDenials } from './restrictions.ts';
import type { Absence, Seat } from './seat.ts';

export interface Candidate extends Found {
  seat: Seat;
  /** Why it cannot sit. */
  absence?: Absence;
  /** How long its probe took; null if a recent success was remembered. */
  probeMs?: number | null;
}

export interface Survey {
  probed: boolean;
  candidates: Candidate[];
  /** All that cannot sit, installed or not. */
  absent: Absence[];
  collisions: Detection['collisions'];
}

/** Finds every seat and, with `probing`, asks at once all those that the settings and `passOver` let sit. */
export async function survey(
  config: Config,
  probing?: Probing,
  passOver?: (seat: Seat) => Absence | undefined,
): Promise<Survey> {
  refuseUnknownDenials(config);
  const { found, own, absent, collisions } = await detect();
  const candidates = await Promise.all(
    found.map(async (each): Promise<Candidate> => {
      const seat = seatOf(each.record);
      const named = own.includes(seat.key);
      const absence = exclusionOf(each.record, config, named) ?? passOver?.(seat);
      if (absence || !probing) return { ...each, seat, absence };
      const result = await probe(each, probing);
      if (!result.ok) return { ...each, seat, absence: absenceOf(seat.key, result) };
      const known = seatOf(each.record, result.model);
      const answered = { ...each.record, model: result.model ?? each.record.model } as SeatRecord;
      return { ...each, seat: known, absence: denialOf(answered, config) ?? passOver?.(known), probeMs: result.ms };
    }),
  );
  const unusable = candidates.flatMap(({ absence }) => absence ?? []);
  return { probed: probing !== undefined, candidates, absent: [...unusable, ...absent], collisions };
}

export const usableSeats = ({ candidates }: Survey): Seat[] =>
  candidates.flatMap(({ seat, absence }) => (absence ? [] : seat));

export function surveyJson(result: Survey): object {
  return {
    probed: result.probed,
    detected: result.candidates.map(({ record, path, version, seat }) => ({
      key: seat.key,
      display_name: seat.display_name,
      binary: isEndpoint(record) ? null : record.binary,
      resolved_path: path,
      version,
      vendor: seat.vendor,
      model: seat.model,
      tools: seat.tools,
      reach: seat.reach,
      ...(isEndpoint(record) ? { base_url: record.base_url } : { verified_with: record.verified_with ?? null }),
    })),
    usable: usableSeats(result).map(({ key }) => key),
    unusable: result.absent.map((absence) =>
      absence.kind === 'left-out' ? { ...absence, kind: 'error', left_out: true } : absence,
    ),
    collisions: result.collisions,
  };
}
