import type { ExitCode } from '../base/errors.ts';
import type { Report } from '../report/document.ts';
import type { Flow } from './flow.ts';

export interface Protocol<Input = never> {
  name: string;
  /** Raise it when steps are renamed or their results change shape: older unfinished runs cannot be replayed then. */
  version: number;
  /** The phase headings of its SKILL.md. Each step's name begins with one: `frame/seats`, `round-2/codex`. */
  phases: readonly string[];
  /** Whether it listens to `signal`. Other protocols refuse one, so that none is dropped unheard. */
  signals?: boolean;
  flow(input: Input): Flow<Conclusion>;
}

export interface Conclusion {
  /** The fields that `--json` prints beside `run` and `status`. */
  result: object;
  report: Report;
  /** Printed in the report's place, where a flag narrows the output. */
  shown?: Report;
  /** One word for the events: `majority`, `fixed`, `approved`. */
  outcome: string;
  exitCode?: ExitCode;
  /** What later commands need from this run. It is kept only where no repository can supply it. */
  kept?: object;
}
