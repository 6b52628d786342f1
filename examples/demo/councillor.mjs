// A seat that replays: it sees from its brief who is asked and in which round, and prints that recorded answer.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const brief = readFileSync(0, 'utf8');
const persona = /^You sit as the (\w+)/m.exec(brief)?.[1];
const round = brief.includes('### Round 1') ? 2 : 1;
const answer = readFileSync(
  new URL(`answers/${persona ? `${persona}-${round}` : 'clerk'}.md`, import.meta.url),
  'utf8',
);

// A short pause, so that the progress can be followed.
await sleep(answer.length / 5);
process.stdout.write(answer);
