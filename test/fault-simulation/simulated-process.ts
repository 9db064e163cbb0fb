/** One life of a process. All that reaches it goes through `run`, so it can be killed or frozen at any moment. */
export class SimulatedProcess {
  isAlive = true;
  private backlog;
  private readonly exitListeners = [];

  constructor(
    private readonly clock,
    readonly name,
  ) {}

  run(task) {
    if (!this.isAlive) return;
    if (this.backlog) {
      this.backlog.push(task);
      return;
    }
    try {
      task();
    } catch (error) {
      // Killed in mid-task, it runs on to the task's end, cut off from everything.
      if (this.isAlive) throw error;
    }
  }

  after(delayMs, task) {
    let isCancelled = false;
    const cancel = this.clock.after(delayMs, () => this.run(() => isCancelled || task()));
    return () => {
      isCancelled = true;
      cancel();
    };
  }

  get isRunning() {
    return this.isAlive && !this.backlog;
  }

  onExit(listener) {
    this.exitListeners.push(listener);
  }

  kill() {
    this.isAlive = false;
    for (const listener of this.exitListeners.splice(0)) listener();
  }

  freeze() {
    this.backlog ??= [];
  }

  thaw() {
    const backlog = this.backlog ?? [];
    this.backlog = undefined;
    for (const task of backlog) this.after(0, task);
  }
}
