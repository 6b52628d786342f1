import type { Flow, Request, Step } from '../flow.ts';

type Perform = (name: string, step: Step) => Promise<unknown>;
type Load = (module: () => Promise<unknown>) => Promise<unknown>;

const STEP_NAME = /^\w[\w.-]*(\/\w[\w.-]*)*$/;

/** Runs a flow from its beginning. `perform` answers each step: at once if the journal has its result. */
export function replay<T>(
  flow: Flow<T>,
  phases: readonly string[],
  perform: Perform,
  load: Load = (module) => module(),
): Promise<T> {
  const seen = new Set<string>();

  async function advance<Result>(current: Flow<Result>, prefix: string): Promise<Result> {
    let next = current.next();
    while (!next.done) next = current.next(await answer(next.value, prefix));
    return next.value;
  }

  function answer(request: Request, prefix: string): Promise<unknown> {
    if (request.kind === 'load') return load(request.module);
    if (request.kind === 'within') return advance(request.flow, `${prefix}${request.prefix}/`);
    if (request.kind === 'all') return pooled(request.branches, request.limit, (branch) => advance(branch, prefix));
    const name = prefix + request.name;
    const phase = name.replace(/(-\d+)?(\/.*)?$/, '');
    if (!STEP_NAME.test(name) || !phases.includes(phase)) throw new Error(`The step ${name} is misnamed.`);
    if (seen.has(name)) throw new Error(`Two steps are named ${name}.`);
    seen.add(name);
    return perform(name, request);
  }

  return advance(flow, '');
}

async function pooled<T, R>(items: T[], limit: number, work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const lane = async (): Promise<void> => {
    for (const [at, item] of queue) results[at] = await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(limit, items.length) }, lane));
  return results;
}
