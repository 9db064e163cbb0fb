// Flies the free legs of mechanisms of one topology. Once their program is compiled, the kernel takes them two at a time.
// Those that it gives up, as for a guard that may switch, are flown singly.
import type { PendulumError } from '../../../basics/errors.js';
import { TICK_SECONDS } from '../../../basics/time.js';
import { COST, spend } from '../../../basics/work-budget.js';
import { LANE_COUNT, PAIR_CELL, PLAN_LENGTH } from '../../../kernel/memory-layout.js';
import { memory, PLAN_ADDRESS, SPARE } from '../../../kernel/kernel.js';
import { PORT } from '../../../parts/coordinates/coordinate-ports.js';
import { MAX_PACE } from '../../lone/speed-bounds.js';
import { firstPortOf } from '../build-parts.js';
import { Glimpses } from './glimpses.js';
import type { Leg } from './planned-leg.js';
import { FIRST_WORK_CELL, pairPlanOf } from './kernel-pair-plan.js';

const planInKernel = new Int32Array(memory.buffer, PLAN_ADDRESS, PLAN_LENGTH);
let latestPlan: Int32Array | undefined;

const takeWork = (leg: Leg, values: Float64Array, lane: number): void =>
  leg.takeWork(values, LANE_COUNT * FIRST_WORK_CELL + lane, LANE_COUNT);

export class Batch {
  private readonly plan: Int32Array | undefined;
  /** Leg after leg, so that a flight of thousands reads none of their parts: the inputs, with the slots as positions. */
  private inputs = new Float64Array(0);
  private packedRevision = -1;
  private glimpses: Glimpses | undefined;

  constructor(private readonly legs: readonly Leg[]) {
    const [{ structure, flightProgram }] = legs;
    this.plan = legs.every((leg) => leg.structure.pace <= MAX_PACE) ? pairPlanOf(structure, flightProgram) : undefined;
  }

  /** From wherever in the tick each stands. Adds those that could not be flown. */
  planFree(isWanted: (leg: Leg) => boolean, failures: Map<Leg, PendulumError>): void {
    for (const leg of this.flyInPairs(TICK_SECONDS, isWanted, takeWork)) {
      const error = leg.tryToPlan(TICK_SECONDS, undefined);
      if (error) failures.set(leg, error);
    }
  }

  /** Spares the legs a flight each when they are read or cut at that moment. */
  glimpse(atSeconds: number): void {
    const { legs } = this;
    const glimpses = (this.glimpses ??= new Glimpses(legs.length, legs[0].slots.length, legs[0].flightProgram));
    this.flyInPairs(
      atSeconds,
      (leg) => leg.needsFlightTo(atSeconds),
      (leg, values, lane, place) => leg.takeGlimpse(atSeconds, glimpses, glimpses.put(place, values, lane)),
    );
  }

  /** Returns those that are wanted, and were not flown. */
  private flyInPairs(
    untilSeconds: number,
    isWanted: (leg: Leg) => boolean,
    take: (leg: Leg, values: Float64Array, lane: number, place: number) => void,
  ): readonly Leg[] {
    const { legs, plan } = this;
    const { bodies, structure, flightProgram } = legs[0];
    const workspace = flightProgram.program.workspace(legs.length);
    if (!plan || workspace.laneCount !== LANE_COUNT) return legs.filter(isWanted);
    const inputs = this.packedInputs();
    const { kernel, tick } = bodies;
    const { values } = workspace;
    const portCount = structure.ports.inputs.length;
    const isWatched = Number(bodies.onLegEnd !== undefined && untilSeconds === TICK_SECONDS);
    if (plan !== latestPlan) planInKernel.set((latestPlan = plan));
    const left: Leg[] = [];
    for (let next = 0; ;) {
      while (next < legs.length && !isWanted(legs[next])) next++;
      const first = next++;
      if (first >= legs.length) return left;
      while (next < legs.length && !isWanted(legs[next])) next++;
      const second = next < legs.length ? next++ : first;
      for (let port = 0; port < portCount; port++) {
        values[LANE_COUNT * port] = inputs[first * portCount + port];
        values[LANE_COUNT * port + 1] = inputs[second * portCount + port];
      }
      if (second === first)
        for (let index = 0; index < structure.coordinates.length; index++)
          values[LANE_COUNT * (firstPortOf(index) + PORT.position) + 1] = SPARE;
      let lanes = kernel.beginPairFlight(tick, untilSeconds, isWatched);
      for (; lanes !== 0; lanes = kernel.goOnWithPairFlight()) workspace.run(lanes);
      let termCount = 0;
      for (let lane = 0; lane < (second === first ? 1 : LANE_COUNT); lane++) {
        const place = lane === 0 ? first : second;
        const terms = values[LANE_COUNT * PAIR_CELL + lane];
        if (terms < 0) left.push(legs[place]);
        else {
          take(legs[place], values, lane, place);
          termCount += terms;
        }
      }
      spend(COST.seriesTerm * termCount * structure.size);
    }
  }

  private packedInputs(): Float64Array {
    const { legs, packedRevision } = this;
    const { bodies, structure } = legs[0];
    if (bodies.latestRevision === packedRevision) return this.inputs;
    const { revision } = bodies;
    const portCount = structure.ports.inputs.length;
    const isNew = this.inputs.length === 0;
    const inputs = isNew ? (this.inputs = new Float64Array(legs.length * portCount)) : this.inputs;
    for (let place = 0; place < legs.length; place++) {
      const from = place * portCount;
      let hasChanged = isNew;
      for (let index = 0; index < structure.coordinates.length && !hasChanged; index++)
        hasChanged = revision[inputs[from + firstPortOf(index) + PORT.position]] > packedRevision;
      if (!hasChanged) continue;
      const { slots, structure: own } = legs[place];
      for (let port = 0; port < portCount; port++) inputs[from + port] = own.ports.inputs[port];
      for (let index = 0; index < slots.length; index++)
        inputs[from + firstPortOf(index) + PORT.position] = slots[index];
    }
    this.packedRevision = bodies.latestRevision;
    return inputs;
  }
}
