import { InvalidArgumentError } from 'commander';
import { printRaw } from './lib/base/output.ts';
import { findProject } from './lib/base/places.mjs';
import { oneLine } from './lib/base/text.ts';
import { EVENT_TYPES, type EventType, type LoggedEvent } from './lib/blackboard/event-types.ts';
import { followEvents, readEvents } from './lib/blackboard/events.ts';
import { commaList, command, main } from './lib/cli/command.ts';
import { print, wantsJson } from './lib/cli/print.ts';

main(
  command('events', "Print the project's events, or listen for new ones.")
    .option('--type <type>', 'only these types', eventTypes)
    .option('--follow', 'keep printing as events arrive; with --json, one a line')
    .action(async ({ type: types, follow }: { type?: EventType[]; follow?: boolean }) => {
      if (!follow) {
        const events = readEvents(findProject(), { types });
        return print({ events }, () => events.map(eventText).join('\n') || `No ${types ? 'such ' : ''}events yet.`);
      }
      for await (const event of followEvents(findProject(), { types })) {
        printRaw(`${wantsJson() ? JSON.stringify(event) : eventText(event)}\n`);
      }
    }),
);

function eventTypes(value: string, earlier: EventType[] = []): EventType[] {
  const types = commaList(value.toLowerCase()).map((name) => EVENT_TYPES.find((type) => type === name));
  if (types.every((type) => type !== undefined)) return [...earlier, ...types];
  throw new InvalidArgumentError(`The types are ${EVENT_TYPES.join(', ')}.`);
}

function eventText({ v: _version, key: _key, at, type, ...fields }: LoggedEvent): string {
  const pairs = Object.entries(fields).flatMap(([name, value]) => (value === null ? [] : `${name}=${value}`));
  return oneLine([at, type, ...pairs].join(' '));
}
