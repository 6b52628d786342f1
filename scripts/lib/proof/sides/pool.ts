import type { Project } from '../../base/places.mjs';
import { startingTree } from '../../workspace/worktree-record.ts';
import { type Lease, takeLease } from './leases.ts';
import type { Side } from './side.ts';

/** The worktrees of one check, or of all checks of a run, each of which leaves its own to the next. */
export class Pool {
  readonly lease: Lease;
  private readonly spares: Side[] = [];
  private readonly names = new Map<string, number>();

  constructor(project: Project, name: string) {
    this.lease = takeLease(project, name);
  }

  /** A name that no worktree here has had. */
  newName(name: string): string {
    const count = (this.names.get(name) ?? 0) + 1;
    this.names.set(name, count);
    return count > 1 ? `${name}.${count}` : name;
  }

  keep(side: Side): void {
    if (side.top) this.spares.push(side);
  }

  /** The spare that holds this tree, or else the last that was left. */
  take(tree: string): Side | undefined {
    const [spare] = this.spares.splice(
      this.spares.findIndex(({ top }) => startingTree(top) === tree),
      1,
    );
    return spare && startingTree(spare.top) ? spare : undefined;
  }
}
