// The search for a run's seats. It is loaded when needed, since a host's run may have none.
import { type Config, loadConfig } from '../base/config.ts';
import { listed } from '../base/text.ts';
import { absenceNotes, noSeatAdvice } from '../seats/advice.ts';
import { reportsUsage } from '../seats/ask.ts';
import { chooseSeats } from '../seats/choose.ts';
import { chooseEditors } from '../seats/editors.ts';
import type { Seat } from '../seats/seat.ts';
import type { ActionContext } from './flow.ts';
import type { Available, Wanted } from './players.ts';
import { type Caps, priceOf } from './usage.ts';

export async function lookForSeats(
  { project, host, caps }: ActionContext,
  wanted: string[],
  edit?: Wanted['edit'],
): Promise<Available & { uncapped?: string }> {
  const limits = host?.subagents ? { most: 4, withoutVendor: host.vendor ?? undefined } : {};
  const config = loadConfig(project);
  const { seats, absent } = await (edit
    ? chooseEditors(config, wanted, { ...limits, ...edit })
    : chooseSeats(config, wanted, limits));
  // What keeps one seat from editing, such as the lack of a sandbox, would keep out those on offer too.
  const adviceOn = edit && absent.length > 0 ? absenceNotes : noSeatAdvice;
  const advice = seats.length === 0 ? adviceOn(absent) : undefined;
  return { seats, absent, host, advice, uncapped: uncappedNotice(seats, caps, config) };
}

function uncappedNotice(seats: readonly Seat[], { maxTokens, maxCost }: Caps, config: Config): string | undefined {
  const hasDollars = (seat: Seat): boolean =>
    reportsUsage(seat).dollars || (reportsUsage(seat).tokens && !!priceOf(config, seat));
  const names = (lacking: (seat: Seat) => boolean): string =>
    listed(seats.filter(lacking).map((seat) => seat.display_name));
  const [noTokens, noDollars] = [
    maxTokens && names((seat) => !reportsUsage(seat).tokens),
    maxCost && names((seat) => !hasDollars(seat)),
  ];
  const lines = [
    noTokens && `--max-tokens cannot be measured for ${noTokens}. --max-calls holds for every seat.`,
    noDollars &&
      `--max-cost cannot be measured for ${noDollars}. A seat that counts its tokens needs \`prices\` in your config.`,
  ];
  return lines.filter(Boolean).join('\n') || undefined;
}
