import type { Simulation } from '../../engine/simulation.js';

/** What this master has computed of one simulation. It is read off once a slice, and never goes back with time. */
export class WorkTally {
  ticks = 0;
  collisions = 0;
  solverIterations = 0;
  private simulation: Simulation | undefined;
  private seen = { ticks: 0, collisions: 0, solverIterations: 0 };
  /** Work toward a tick that has yet to end. */
  private carriedMs = 0;

  constructor(private readonly onTickTime: (seconds: number) => void) {}

  /** Call before a slice with no time, and after it with the time that it worked on ticks. */
  note(simulation: Simulation, workMs = 0): void {
    const { seen } = this;
    const reading = {
      ticks: simulation.now.tick,
      collisions: simulation.control.collisionCount,
      solverIterations: simulation.world.pipeline.solveCount,
    };
    const isSameRun = simulation === this.simulation;
    this.simulation = simulation;
    this.seen = reading;
    this.carriedMs = isSameRun ? this.carriedMs + workMs : 0;
    if (!isSameRun) return;
    const ticks = reading.ticks - seen.ticks;
    this.ticks += ticks;
    this.collisions += reading.collisions - seen.collisions;
    this.solverIterations += reading.solverIterations - seen.solverIterations;
    if (ticks === 0) return;
    this.onTickTime(this.carriedMs / ticks / 1000);
    this.carriedMs = 0;
  }
}
