/** Runs tasks sequentially: each starts after the previous one has resolved or rejected. */
export class TaskQueue {
  private lastResult: Promise<unknown> = Promise.resolve();

  enqueueTask<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.lastResult.then(task, task);
    this.lastResult = result;
    return result;
  }
}
