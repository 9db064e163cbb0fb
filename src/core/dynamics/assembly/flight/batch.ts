// Plans many mechanisms' free legs, those of one topology side by side. A lane takes the next as soon as it is free.
import { TICK_SECONDS } from '../../../basics/time.js';
import type { PendulumError } from '../../../basics/errors.js';
import type { FlightProgram } from '../equations/flight-program.js';
import { flights } from './flight.js';
import type { Leg } from './leg.js';

export class Batch {
  private readonly groups: Leg[][];

  constructor(legs: readonly Leg[]) {
    const byProgram = new Map<FlightProgram, Leg[]>();
    for (const leg of legs) {
      const group = byProgram.get(leg.flightProgram);
      if (group) group.push(leg);
      else byProgram.set(leg.flightProgram, [leg]);
    }
    this.groups = [...byProgram.values()];
  }

  /** Returns those that could not be flown, in no order. */
  planFree(): Map<Leg, PendulumError> | undefined {
    let failures: Map<Leg, PendulumError> | undefined;
    for (const legs of this.groups) {
      const workspace = legs[0].flightProgram.program.workspace(legs.length);
      const flying: (Leg | undefined)[] = [undefined, undefined];
      for (let next = 0; ;) {
        let usedLanes = 0;
        for (let lane = 0; lane < workspace.laneCount; lane++) {
          const flight = flights[lane];
          let leg = flying[lane];
          for (
            let isFlying = leg !== undefined && flight.goOn(leg);
            !isFlying;
            isFlying = flight.begin(leg, workspace)
          ) {
            if (leg && flight.hasFailed) (failures ??= new Map()).set(leg, leg.errorOf(flight));
            else leg?.finishPlan(flight);
            leg = flying[lane] = next < legs.length ? legs[next++] : undefined;
            if (!leg) break;
            leg.beginPlan(flight, TICK_SECONDS, undefined);
          }
          if (leg) usedLanes |= 1 << lane;
        }
        if (usedLanes === 0) break;
        workspace.run(usedLanes);
      }
    }
    return failures;
  }
}
