// Plans the free legs of mechanisms of one topology, from the start of a tick. Once their program is compiled, the kernel
// takes them through the tick two at a time. Those that it gives up, as for a guard that may switch, are flown singly.
import type { PendulumError } from '../../../basics/errors.js';
import { TICK_SECONDS } from '../../../basics/time.js';
import { COST, spend } from '../../../basics/work-budget.js';
import { PAIR_CELL, PLAN_LENGTH } from '../../../kernel/memory-layout.js';
import { memory, PLAN_ADDRESS, SPARE } from '../../../kernel/kernel.js';
import { PORT } from '../../../parts/coordinates/coordinate-ports.js';
import type { Workspace } from '../../../series/programs/program-memory.js';
import { MAX_PACE } from '../../lone/speed-bounds.js';
import { firstPortOf } from '../build-parts.js';
import type { Leg } from './planned-leg.js';
import { FIRST_WORK_CELL, pairPlanOf } from './kernel-pair-plan.js';

const LANE_COUNT = 2;

const planInKernel = new Int32Array(memory.buffer, PLAN_ADDRESS, PLAN_LENGTH);
let latestPlan: Int32Array | undefined;

export class Batch {
  private readonly plan: Int32Array | undefined;
  /** By pair: its inputs as the workspace has them, with the slots in place of the positions. */
  private readonly inputs: Float64Array[] = [];
  private packedRevision = NaN;

  constructor(private readonly legs: readonly Leg[]) {
    const [{ structure, flightProgram }] = legs;
    this.plan = legs.every((leg) => leg.structure.pace <= MAX_PACE) ? pairPlanOf(structure, flightProgram) : undefined;
  }

  /** Adds those that could not be flown. */
  planFree(failures: Map<Leg, PendulumError>): void {
    const { legs, plan } = this;
    const workspace = legs[0].flightProgram.program.workspace(legs.length);
    const left = plan && workspace.laneCount === LANE_COUNT ? this.flyInPairs(plan, workspace) : legs;
    for (const leg of left) {
      const error = leg.tryToPlan(TICK_SECONDS, undefined);
      if (error) failures.set(leg, error);
    }
  }

  /** Returns those that are left. */
  private flyInPairs(plan: Int32Array, workspace: Workspace): Leg[] {
    const { legs, inputs } = this;
    const { bodies, structure } = legs[0];
    const { kernel, tick, latestRevision } = bodies;
    const { values } = workspace;
    const isWatched = Number(bodies.onLegEnd !== undefined);
    if (plan !== latestPlan) planInKernel.set((latestPlan = plan));
    if (latestRevision !== this.packedRevision) this.packInputs();
    this.packedRevision = latestRevision;
    const left: Leg[] = [];
    for (let first = 0; first < legs.length; first += LANE_COUNT) {
      // Into shared memory, `set` is slower than this.
      const packed = inputs[first / LANE_COUNT];
      for (let at = 0; at < packed.length; at++) values[at] = packed[at];
      for (let lanes = kernel.beginPairFlight(tick, isWatched); lanes !== 0; lanes = kernel.goOnWithPairFlight())
        workspace.run(lanes);
      let termCount = 0;
      for (let lane = 0; lane < LANE_COUNT && first + lane < legs.length; lane++) {
        const terms = values[LANE_COUNT * PAIR_CELL + lane];
        if (terms < 0) left.push(legs[first + lane]);
        else {
          legs[first + lane].takeWork(values, LANE_COUNT * FIRST_WORK_CELL + lane, LANE_COUNT);
          termCount += terms;
        }
      }
      spend(COST.seriesTerm * termCount * structure.size);
    }
    return left;
  }

  private packInputs(): void {
    const { legs, inputs } = this;
    for (let at = 0; at < LANE_COUNT * Math.ceil(legs.length / LANE_COUNT); at++) {
      const { slots, structure } = legs[Math.min(at, legs.length - 1)];
      const { inputs: own } = structure.ports;
      const lane = at % LANE_COUNT;
      const packed = (inputs[(at - lane) / LANE_COUNT] ??= new Float64Array(LANE_COUNT * own.length));
      for (let port = 0; port < own.length; port++) packed[LANE_COUNT * port + lane] = own[port];
      for (let index = 0; index < slots.length; index++)
        packed[LANE_COUNT * (firstPortOf(index) + PORT.position) + lane] = at < legs.length ? slots[index] : SPARE;
    }
  }
}
