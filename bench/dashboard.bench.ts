import { sandbox } from '../tests/support/sandbox.ts';
import { bareNode, type Row, ratio } from './measure.ts';

const EVENTS = 100_000;

/** The worst case: every event is of this week and of this session, so none can be skipped and each counts twice. */
export default async function* (): AsyncGenerator<Row> {
  const box = sandbox();
  const events = Array.from({ length: EVENTS / 10 }, (_, number) => councilEvents(`20260101-120000-${number}`)).flat();
  const at = new Date().toISOString();
  const lines = events.map((event) => JSON.stringify({ v: 1, at, ...event, key: '0123456789ab' }));
  box.write({ '.conclave/events.log': `${lines.join('\n')}\n` });
  const env = { CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'one' };
  const work = async () => {
    const { stdout } = await box.conclave(['dashboard'], { env });
    if (!stdout.includes('10,000 verdicts')) throw new Error(`The dashboard miscounted:\n${stdout}`);
  };
  yield await ratio({
    name: 'the dashboard over 100,000 events',
    work,
    beside: { name: 'node -e 0', work: bareNode },
    atMost: 15,
  });
}

function councilEvents(run: string): object[] {
  const answer = {
    type: 'seat_answered',
    run,
    ok: true,
    kind: null,
    ms: 41_000,
    tokens: 52_000,
    invented_citations: 0,
  };
  return [
    { type: 'task_started', run, skill: 'council', session: 'one' },
    ...['claude', 'codex', 'gemini', 'qwen', 'subagent'].map((seat) => ({ ...answer, seat })),
    { type: 'council_voted', session_id: run, models_count: 4, agreement_ratio: 0.75, outcome: 'majority', round: 1 },
    { type: 'experience_recorded', run, experience: '0123456789ab', task_type: 'council' },
    { type: 'review_complete', run, skill: 'council', outcome: 'majority', rounds: 1, findings: null },
    { type: 'task_completed', run, skill: 'council', outcome: 'majority', ms: 60_000, calls: 5, tokens: 260_000 },
  ];
}
