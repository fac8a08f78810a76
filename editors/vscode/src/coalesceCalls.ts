/**
 * Returns a function that runs `task` without overlap. Calls during a run are merged into one further run, so
 * fast typing on a large board cannot accumulate requests. Its promise resolves when no call is pending.
 */
export function coalesceCalls(task: () => Promise<void>): () => Promise<void> {
  let activeRun: Promise<void> | undefined;
  let isRunRequested = false;
  const runPendingCalls = async (): Promise<void> => {
    // Events in the same tick, such as a keystroke's edit and its cursor move, share one run.
    await Promise.resolve();
    try {
      while (isRunRequested) {
        isRunRequested = false;
        await task();
      }
    } finally {
      activeRun = undefined;
    }
  };
  return () => {
    isRunRequested = true;
    return (activeRun ??= runPendingCalls());
  };
}
