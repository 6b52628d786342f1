import { Option } from 'commander';
import { command, repeated, seconds, wholeNumber } from './lib/cli/command.ts';
import { councilProtocols, startCouncil } from './lib/cli/council.ts';
import { addFrameFlags, addReviewFlags } from './lib/cli/review.ts';
import { protocolMain } from './lib/cli/runs.ts';
import { outputFlag } from './lib/protocols/council/ballot/envelope.ts';
import { MAX_ROUNDS } from './lib/protocols/council/rules.ts';

const stopAt = new Option('--stop-at <point>', 'whether a dissenter gets a rebuttal').choices(['majority', 'rebuttal']);
const followUp = new Option('--follow-up <run>', 'ask a finished council, or the `last`, one more thing');
const conflict = new Option('--conflict <file>', 'arbitrate between a change and its intent');
const diff = new Option('--diff [rev]', 'review the uncommitted work, or this branch since it left REV');

const program = command('council', 'Put a question or a change to several models, and get a checked verdict.')
  .argument('[question]', 'the question, or `-` for stdin')
  .option('--file <file>', 'read the question from a file')
  .option('--option <text>', 'an option to choose from; give two to four', repeated);

addFrameFlags(program, 'a good answer')
  .option('--rounds <n>', 'hold at most this many rounds', wholeNumber(1, MAX_ROUNDS), MAX_ROUNDS)
  .option('--timeout <seconds>', 'for each seat in each round (default: 300 blind, then 180)', seconds)
  .addOption(stopAt.default('rebuttal'))
  .option('--no-clerk', 'make no calls for grouping and minutes')
  .option('--no-experiments', 'do not let seats propose commands to run')
  .addOption(outputFlag())
  .addOption(followUp.conflicts('seats'))
  .addOption(conflict.conflicts(['followUp', 'option']))
  .addOption(diff.conflicts(['followUp', 'conflict', 'option']))
  .action(startCouncil);

protocolMain(addReviewFlags(program, 'with --diff: '), councilProtocols);
