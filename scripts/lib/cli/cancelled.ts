import { distinct } from '../base/lists.ts';
import { listed } from '../base/text.ts';
import { History } from '../run/store/history.ts';
import { readIntactPart } from '../run/store/journal.ts';
import type { Run } from '../run/store/runs.ts';

/** The roles whose edits are the run's work. The others write only in scratch copies. */
const EDITORS = ['conclave:builder', 'conclave:fixer'];

/** A cancelled run writes no report and no patch, so this is the only word on where its edits are. */
export function cancelledText(run: Run): string {
  const { start, hostSteps } = new History(readIntactPart(run.journal));
  const edited = [...hostSteps.values()].flatMap(({ agent = '', folders = [] }) =>
    EDITORS.includes(agent) ? folders : [],
  );
  const places = distinct(edited).map((folder) => (folder === start.root ? 'your working tree' : folder));
  const where = ` Its edits so far are in ${listed(places)}. Nothing was undone.`;
  return `Run ${run.id} is cancelled.${places.length > 0 ? where : ''}`;
}
