import { resolve } from 'node:path';
import { Option } from 'commander';
import { badInput } from './lib/base/errors.ts';
import { findProject } from './lib/base/places.mjs';
import { listed, oneLine, plural } from './lib/base/text.ts';
import { commaList, command, seconds } from './lib/cli/command.ts';
import { readInput, textOrStdin } from './lib/cli/input.ts';
import { print } from './lib/cli/print.ts';
import { addFrameFlags, addReviewFlags, type ReviewFlags, reviewInput } from './lib/cli/review.ts';
import { protocolMain, startRun } from './lib/cli/runs.ts';
import { MAX_QUESTION_BYTES } from './lib/protocols/council/input.ts';
import { isOpen, ranked } from './lib/protocols/review/findings.ts';
import { branchLedger, dismiss } from './lib/protocols/review/ledger.ts';
import { findingJson } from './lib/protocols/review/outcome.ts';
import { review } from './lib/protocols/review/protocol.ts';

interface Flags extends ReviewFlags {
  fresh?: boolean;
  sandbox: boolean;
  ask?: boolean;
  experiments: boolean;
  setup?: string;
  dismiss?: string[];
  reason?: string;
}

/** `council --diff` takes these and has no use for them. So does `review`, so that a script can change over. */
const UNUSED = ['--rounds <n>', '--stop-at <point>', '--no-clerk', '--output <part>'];

const program = command('review', 'Have several models review a change, run their findings, and follow them up.')
  .argument('[rev]', 'review this branch since it left REV (default: the uncommitted work)')
  .option('--file <file>', 'read the intent from a file');

addFrameFlags(program, 'the change')
  .option('--timeout <seconds>', 'for each answer (default: 300) and each run of a test (120)', seconds)
  .option('--ledger <file>', "keep the findings here (default: the branch's own, in your state folder)")
  .option('--fresh', 'send the whole change again; findings and dismissals are kept')
  .option('--setup <command>', 'builds or installs before a test runs')
  .addOption(
    new Option('--ask', "run the seats' tests outside the sandbox, once you approve them").conflicts('sandbox'),
  )
  .option('--no-sandbox', "run the seats' tests unconfined and unasked, on a machine that is disposable")
  .option('--no-experiments', 'ask for no tests, and run none')
  .option('--dismiss <id>', 'set a finding aside until its code changes; calls no model', commaList)
  .option('--reason <text>', 'with --dismiss: why')
  .action(async (revision: string | undefined, flags: Flags) => {
    const ledger = flags.ledger ? resolve(flags.ledger) : await branchLedger(findProject());
    if (flags.dismiss || flags.reason !== undefined) return dismissFindings(ledger, flags);

    const { file, intent, fresh, sandbox, ask, setup, timeout, experiments } = flags;
    if (file && intent) throw badInput('The intent is given twice.', 'Give --intent or --file.');
    const asked = await (file ? readInput(file, MAX_QUESTION_BYTES) : textOrStdin(intent ?? '', MAX_QUESTION_BYTES));
    const tests = experiments ? { sandbox, mayAsk: true, ask, setup, timeout } : null;
    const shared = reviewInput(asked, revision, flags);
    const input = { ...shared, files: { ...shared.files, ledger: shared.files.ledger ?? ledger }, fresh, tests };
    return startRun(review, { command: 'review', subject: asked || 'The current change', input, flags });
  });

for (const flag of UNUSED) program.addOption(new Option(flag).hideHelp());
protocolMain(addReviewFlags(program), [review]);

async function dismissFindings(file: string, { dismiss: ids = [], reason = '' }: Flags): Promise<void> {
  if (ids.length === 0 || !reason.trim()) {
    throw badInput('A dismissal needs a finding and a reason.', 'Give both: --dismiss F1 --reason TEXT.');
  }
  const { findings } = await dismiss(findProject(), file, ids, oneLine(reason));
  const open = ranked(findings.filter(isOpen)).map(findingJson);
  const dismissed = findings.filter((finding) => !isOpen(finding)).map(findingJson);
  const left = open.length > 0 ? `Still open: ${listed(open.map(({ id }) => id))}.` : 'No finding is open.';
  print({ findings: open, fixed: [], dismissed }, () => `${plural(ids.length, 'finding')} dismissed. ${left}`);
}
