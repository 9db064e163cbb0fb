import { compareMarks, type Mark } from './messages.js';

/** An instance's side of the interlock, for one simulation. */
export class InstanceInterlock {
  /** A load sets it outright: the master knows best, and so a stray command cannot wedge an instance. */
  constructor(private mark: Mark) {}

  get isStopped(): boolean {
    return this.mark.isStopped;
  }

  /** Obeys a command above the highest seen, and returns whether to ack: an equal one is acked again. */
  hear(command: Mark): boolean {
    if (compareMarks(command, this.mark) < 0) return false;
    this.mark = command;
    return true;
  }
}
