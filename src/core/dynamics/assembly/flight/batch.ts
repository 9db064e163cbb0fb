// Plans many mechanisms' free steps, those of one topology side by side. A lane takes the next as soon as it is free.
import { TICK_SECONDS } from '../../../basics/time.js';
import type { PendulumError } from '../../../basics/errors.js';
import type { FlightProgram } from '../equations/flight-program.js';
import { flights } from './flight.js';
import type { Step } from './step.js';

export class Batch {
  private readonly groups: Step[][];

  constructor(steps: readonly Step[]) {
    const byProgram = new Map<FlightProgram, Step[]>();
    for (const step of steps) {
      const group = byProgram.get(step.flightProgram);
      if (group) group.push(step);
      else byProgram.set(step.flightProgram, [step]);
    }
    this.groups = [...byProgram.values()];
  }

  /** Returns those that could not be flown, in no order. */
  planFree(): Map<Step, PendulumError> | undefined {
    let failures: Map<Step, PendulumError> | undefined;
    for (const steps of this.groups) {
      const workspace = steps[0].flightProgram.program.workspace(steps.length);
      const flying: (Step | undefined)[] = [undefined, undefined];
      for (let next = 0; ;) {
        let usedLanes = 0;
        for (let lane = 0; lane < workspace.laneCount; lane++) {
          const flight = flights[lane];
          let step = flying[lane];
          for (
            let isFlying = step !== undefined && flight.goOn(step);
            !isFlying;
            isFlying = flight.begin(step, workspace)
          ) {
            if (step && flight.hasFailed) (failures ??= new Map()).set(step, step.errorOf(flight));
            else step?.finishPlan(flight);
            step = flying[lane] = next < steps.length ? steps[next++] : undefined;
            if (!step) break;
            step.beginPlan(flight, TICK_SECONDS, undefined);
          }
          if (step) usedLanes |= 1 << lane;
        }
        if (usedLanes === 0) break;
        workspace.run(usedLanes);
      }
    }
    return failures;
  }
}
