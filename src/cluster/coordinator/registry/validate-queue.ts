import type { RoutedCall } from './routed-call.js';

/** The heavy calls that belong to no simulation. One runs at a time, and callers take turns. */
export class CheckQueue {
  /** In the order of their turns. */
  private readonly callsByCaller = new Map<string, RoutedCall[]>();
  private isBusy = false;

  constructor(private readonly send: (call: RoutedCall, onReturn: () => void) => void) {}

  add(call: RoutedCall): void {
    const { caller } = call.origin;
    this.callsByCaller.set(caller, [...(this.callsByCaller.get(caller) ?? []).filter(({ isOver }) => !isOver), call]);
    this.serve();
  }

  endAll(reason: Error): void {
    for (const call of [...this.callsByCaller.values()].flat()) call.end(reason);
  }

  private serve(): void {
    for (const [caller, calls] of this.callsByCaller) {
      if (this.isBusy) return;
      const call = calls.find(({ isOver }) => !isOver);
      if (!call) {
        this.callsByCaller.delete(caller);
        continue;
      }
      this.isBusy = true;
      this.send(call, () => {
        const left = this.callsByCaller.get(caller)?.filter((other) => other !== call) ?? [];
        // Behind everyone who has come meanwhile.
        this.callsByCaller.delete(caller);
        this.callsByCaller.set(caller, left);
        this.isBusy = false;
        this.serve();
      });
    }
  }
}
