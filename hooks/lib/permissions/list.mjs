// Which commands run without a prompt, and which never do. A test holds both lists against each command's `--help`.

const RUN = '--host --no-subagents --yes --max-calls TEXT --max-tokens TEXT --max-cost TEXT --wait TEXT';
const DEBUG = `TEXT ${RUN} --file PATH --repro TEXT --expect TEXT --suite TEXT --build TEXT --lint TEXT --setup TEXT
  --from TEXT --good TEXT --flaky --timeout TEXT --seat-timeout TEXT --ask`;
const REVIEW = '--intent TEXT --exclude TEXT --min-seats TEXT --fail-on TEXT --sarif OUTPUT';
const FILTERS = '--type TEXT --tags TEXT --limit TEXT';

/**
 * Each command's arguments, then its flags with theirs. `--json` and `--help` go with all. A PATH lies in the project,
 * an OUTPUT is a new HTML or SARIF file there, and ARGS is text that names no file outside it. `...` repeats.
 * @type {Record<string, string>}
 */
export const ALLOWED = {
  council: `TEXT ${RUN} --file PATH --option TEXT --entry PATH --symptom TEXT --criterion TEXT --constraint TEXT
    --seats TEXT --rounds TEXT --timeout TEXT --stop-at TEXT --no-clerk --no-experiments --output TEXT
    --follow-up TEXT --conflict PATH --diff [TEXT] ${REVIEW}`,
  review: `TEXT ${RUN} ${REVIEW} --file PATH --entry PATH --symptom TEXT --criterion TEXT --constraint TEXT
    --seats TEXT --timeout TEXT --fresh --ask --no-experiments`,
  fix: `TEXT ${RUN} --file PATH --repro TEXT --expect TEXT --suite TEXT --build TEXT --lint TEXT --setup TEXT --flaky
    --timeout TEXT --seats TEXT --seat-timeout TEXT --candidates TEXT --finding TEXT --ledger PATH --ask`,
  'debug-loop': `${DEBUG} --seats TEXT`,
  'war-room': `${DEBUG} --seats TEXT --no-seats`,
  planning: `ARGS ${RUN} --dry-run --design --gtm --lite --fast --full --auto --revise --seats TEXT --timeout TEXT`,
  implement: `PATH ${RUN} --seats TEXT --timeout TEXT --suite TEXT --setup TEXT --seat-timeout TEXT --ask`,
  cdo: `ARGS ${RUN} --dry-run --seats TEXT --timeout TEXT --seat-timeout TEXT --ask`,
  'scope-hash compute': 'PATH',
  'scope-hash verify': 'PATH',
  'scope-hash check': 'PATH --base TEXT',
  next: 'TEXT --answer TEXT PATH ... --reply TEXT TEXT ... --fail TEXT --restart --wait TEXT',
  status: 'TEXT',
  cancel: 'TEXT',
  signal: 'TEXT --wait TEXT',
  transcript: 'TEXT',
  consensus: 'PATH --output TEXT',
  events: '--type TEXT',
  'detect-clis': '--probe --fresh --timeout TEXT',
  doctor: '--probe',
  report: 'TEXT --html OUTPUT --adr',
  dashboard: '--since TEXT --html OUTPUT',
  'blackboard search': `TEXT ${FILTERS}`,
  'blackboard list': FILTERS,
  'blackboard show': 'TEXT',
  'blackboard context': '',
  'blackboard patterns': '',
  'blackboard seats': '',
  'blackboard outcome': 'TEXT --note TEXT',
};

/** What the user is asked about whatever their rules allow, and why. */
export const GUARDED = {
  approve: 'runs commands that a model or the repository wrote',
  apply: "merges a run's changes into your files",
  prove: 'runs the commands that it is given',
  clean: 'deletes stored runs and worktrees',
  'scope-hash amend': 'locks a changed plan again',
  'blackboard forget': 'deletes an experience',
};

/** The same for flags, with any command. */
export const GUARDED_FLAGS = {
  '--apply': 'changes your files if a fix is proven',
  '--no-sandbox': 'lets seats and their code run unconfined and unapproved',
  '--headless': 'lets seats edit code and run commands',
  '--dismiss': 'sets a finding aside for good',
};

/**
 * The kinds of a usage's values, by flag. The command's own arguments stand under ''.
 * @param {string} usage
 * @returns {Map<string, string[]>}
 */
export function readUsage(usage) {
  const [own = '', ...flags] = ` ${usage} --json --help`.split(/\s(?=--)/);
  const words = (/** @type {string} */ text) => text.split(/\s+/).filter(Boolean);
  const kinds = new Map([['', words(own)]]);
  for (const [flag = '', ...values] of flags.map(words)) kinds.set(flag, values);
  return kinds;
}
