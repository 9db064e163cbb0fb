import {
  compareInstants,
  earlierOf,
  type Instant,
  NEVER,
  printableInstantOf,
  secondsOf,
} from '../../core/basics/time.js';
import type { Simulation } from '../../core/engine/simulation.js';
import type { ByFrequency } from './group-by-drive-frequency.js';

/** So that a span's end counts as the cycle that it is meant to be. */
const ROUNDING_CYCLES = 1e-6;

const NONE: readonly never[] = [];

interface Group {
  hertz: number;
  ids: number[];
  cycle: number;
  dueAt: Instant;
}

/** Says when pendulums are at a whole number of their drive's cycles, at whatever frequency events have given it. */
export class Strobe {
  private groups: Group[] = [];
  private earliest = NEVER;
  private eventsSeen = NaN;

  constructor(
    private readonly simulation: Simulation,
    private readonly pendulums: () => ByFrequency,
    private readonly spanAt: (hertz: number) => { fromTime: number; toTime: number },
  ) {}

  get dueAt(): Instant {
    if (this.eventsSeen !== this.simulation.control.eventsExecuted) this.regroup();
    return this.earliest;
  }

  /** Those that are due now, which then wait for their next cycle. */
  takeDue(): readonly Pick<Group, 'hertz' | 'ids'>[] {
    const { now } = this.simulation;
    if (compareInstants(this.dueAt, now) > 0) return NONE;
    const due = this.groups.filter(({ dueAt }) => compareInstants(dueAt, now) <= 0);
    for (const group of due) group.dueAt = this.instantOfCycle(++group.cycle, group.hertz);
    this.findEarliest();
    return due;
  }

  private regroup(): void {
    const { now, control } = this.simulation;
    const cycles = new Map(this.groups.map(({ hertz, cycle }) => [hertz, cycle]));
    this.eventsSeen = control.eventsExecuted;
    this.groups = [...this.pendulums()].map(([hertz, ids]) => {
      const fromTime = Math.max(secondsOf(now), this.spanAt(hertz).fromTime);
      const cycle = cycles.get(hertz) ?? Math.abs(Math.ceil(fromTime * hertz - ROUNDING_CYCLES));
      return { hertz, ids, cycle, dueAt: this.instantOfCycle(cycle, hertz) };
    });
    this.findEarliest();
  }

  private findEarliest(): void {
    this.earliest = this.groups.reduce((first, { dueAt }) => earlierOf(first, dueAt), NEVER);
  }

  private instantOfCycle(cycle: number, hertz: number): Instant {
    return cycle <= this.spanAt(hertz).toTime * hertz + ROUNDING_CYCLES ? printableInstantOf(cycle / hertz) : NEVER;
  }
}
