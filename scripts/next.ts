import { command, main } from './lib/cli/command.ts';
import { asNext } from './lib/cli/next.ts';

main(asNext(command('next', 'Go on with a run: print its result, or the steps that wait for you.')));
