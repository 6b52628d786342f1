import { distinct } from '../base/lists.ts';
import { listed } from '../base/text.ts';
import type { FinishedRun } from '../run/store/finished-run.ts';
import { History } from '../run/store/history.ts';
import { readIntactPart } from '../run/store/journal.ts';
import type { Run } from '../run/store/runs.ts';
import { EDITORS } from '../run/worker/protect-work.ts';
import { backupText } from '../workspace/backup.ts';

/** A cancelled run writes no report and no patch, so this is the only word on where its edits are. */
export function cancelledText(run: Run, { backups = [], unsaved = [] }: FinishedRun): string {
  const { start, hostSteps } = new History(readIntactPart(run.journal));
  const edited = [...hostSteps.values()].flatMap(({ agent = '', folders = [] }) =>
    EDITORS.includes(agent.replace('conclave:', '')) ? folders : [],
  );
  const places = distinct(edited).map((folder) => (folder === start.root ? 'your working tree' : folder));
  const where = ` Its edits so far are in ${listed(places)}. Nothing was undone.`;
  return [`Run ${run.id} is cancelled.${places.length > 0 ? where : ''}`, ...backups.map(backupText), ...unsaved].join(
    '\n',
  );
}
