/** The exit codes of every command. */
export const EXIT = { done: 0, checkFailed: 1, badInput: 2, noResult: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** A failure that the user can act on: what happened, then what to do next. */
export class ConclaveError extends Error {
  constructor(
    readonly problem: string,
    readonly cure: string,
    readonly exitCode: ExitCode,
  ) {
    super(`${problem}\n${cure}`);
  }
}

export const badInput = (problem: string, cure: string): ConclaveError =>
  new ConclaveError(problem, cure, EXIT.badInput);

export const noResult = (problem: string, cure: string): ConclaveError =>
  new ConclaveError(problem, cure, EXIT.noResult);

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const errorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));

const SYSTEM_CURES: Record<string, string> = {
  ENOSPC: 'Free some disk space (`conclave clean` may help), then try again.',
  EDQUOT: 'Free some disk space (`conclave clean` may help), then try again.',
  EACCES: 'Give your user access to that path, then try again.',
  EPERM: 'Give your user access to that path, then try again.',
  EROFS: 'That path is read-only. Work in a writable folder, or move XDG_STATE_HOME and XDG_CACHE_HOME to one.',
};

/** Gives any thrown value a cause and a cure. */
export function explainError(error: unknown): ConclaveError {
  if (error instanceof ConclaveError) return error;
  // A recursive mkdir on a read-only disk reports the parent as missing.
  const code =
    (error as NodeJS.ErrnoException)?.syscall === 'mkdir' && errorCode(error) === 'ENOENT' ? 'EROFS' : errorCode(error);
  const cure = SYSTEM_CURES[code ?? ''];
  return noResult(errorMessage(error), cure ?? 'Run `conclave doctor`. CONCLAVE_DEBUG=1 shows where this happened.');
}
