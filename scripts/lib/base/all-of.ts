/** Waits for all even if one fails, so that nothing still writes into a worktree that is being removed. */
export async function allOf<Work extends readonly Promise<unknown>[] | []>(
  work: Work,
): Promise<{ -readonly [At in keyof Work]: Awaited<Work[At]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
