import { columns, showStatus } from '../base/terminal.ts';
import { runningCommands, runningText } from '../process/running.ts';
import { someOf } from '../report/gist.ts';
import { excerptOf, outputTitle, suiteFindings, suiteSummary, VERDICTS, warningText } from './blocks.ts';
import type { ProofCheck } from './store.ts';
import type { CommandResult, Proof } from './types.ts';

/** A proof for a terminal: the verdict, the failure behind it, what a pass does not show, and how it came about. */
export function proofText(proof: Proof): string {
  const { verdict, reason, next, commands, trees, suite, notes, warnings, id } = proof;
  const details = {
    "The suite's result": suite && suiteSummary(suite).replace(reason, '').trim(),
    ...(suite && suiteFindings(suite)),
    'Laid over the base': someOf(proof.laid_over),
    Proof: `${id}, of ${trees.base.slice(0, 12)} (base) and ${trees.fix.slice(0, 12)} (fix)`,
  };
  return [
    `${VERDICTS[verdict].text}. ${reason}`,
    tellingOutput(proof),
    [...warnings.map((warning) => `Warning: ${warningText(warning)}`), ...notes.map((note) => `Note: ${note}`)].join(
      '\n',
    ),
    labelled({ ...commandFacts(commands), ...details }),
    next,
  ]
    .filter(Boolean)
    .join('\n\n');
}

type Commands = Pick<Proof['commands'], 'repro' | 'suite' | 'setup'>;

export const commandsText = (commands: Commands): string => labelled(commandFacts(commands));

export function checkText({ holds, void: isVoid, proof }: ProofCheck): string {
  const subject = `Proof ${proof.id}, of \`${proof.commands.repro}\`,`;
  if (isVoid) return `${subject} is void: the working tree has changed since. Prove the fix again.`;
  if (holds) return `${subject} holds for the working tree as it is now.`;
  return `${subject} is of this very tree, and says: ${VERDICTS[proof.verdict].text}. ${proof.reason}`;
}

/** Keeps one line of a terminal on the commands that run, and between them on what the work last reported. */
export async function showingProgress<Result>(
  work: (report: (message: string) => void) => Promise<Result>,
): Promise<Result> {
  let latest = '';
  const timer = setInterval(() => showStatus(runningCommands().map(runningText).join(' | ') || latest), 200);
  try {
    return await work((message) => {
      latest = message;
    });
  } finally {
    clearInterval(timer);
    showStatus('');
  }
}

const commandFacts = ({ repro, suite, setup }: Commands): Record<string, string | null> => ({
  Setup: setup,
  Reproducer: repro,
  Suite: suite ?? 'none, so nothing shows what else the change breaks (--suite auto finds one)',
});

const labelled = (facts: Record<string, string | null>): string =>
  columns(Object.entries(facts).flatMap(([label, value]) => (value ? [[`${label}:`, value]] : [])));

function tellingOutput({ verdict, output, suite }: Proof): string {
  // A weakened suite passes, so its output tells nothing.
  if (suite?.weakened?.length) return '';
  if (suite && suite.verdict !== 'held') {
    return suite.fix
      ? excerpt('The suite after the change', suite.fix, suite.regressed)
      : excerpt('The suite before the change', suite.base);
  }
  const fixFailed = verdict !== 'proven' && output.fix?.passed === false;
  return fixFailed ? excerpt('On the fix', output.fix) : excerpt('On the base', output.base);
}

function excerpt(where: string, run: CommandResult | null, tests?: string[]): string {
  if (!run?.output || run.passed) return '';
  const lines = excerptOf(run, tests).split('\n');
  return [`${outputTitle(where, run)}:`, ...lines.map((line) => `  | ${line}`.trimEnd())].join('\n');
}
