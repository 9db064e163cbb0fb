// What the kernel saw of a batch's legs at one moment in mid-tick: for each, its coordinates and the work done so far.
import type { Motion } from '../../../basics/physics/body-motion.js';
import { LANE_COUNT } from '../../../kernel/memory-layout.js';
import { PORT } from '../../../parts/coordinates/coordinate-ports.js';
import { firstPortOf } from '../build-parts.js';
import type { FlightProgram } from '../equations/flight-program.js';
import { FIRST_WORK_CELL } from './kernel-pair-plan.js';

const NUMBERS_PER_COORDINATE = 4;

export class Glimpses {
  private readonly numbers: Float64Array;
  private readonly workCount: number;

  constructor(
    legCount: number,
    private readonly coordinateCount: number,
    { terms }: FlightProgram,
  ) {
    this.workCount = terms.length;
    this.numbers = new Float64Array(legCount * (NUMBERS_PER_COORDINATE * coordinateCount + terms.length));
  }

  /** From that lane of a workspace, for the leg at that place in the batch. Returns where they begin. */
  put(place: number, values: Float64Array, lane: number): number {
    const { numbers, coordinateCount, workCount } = this;
    const from = place * (NUMBERS_PER_COORDINATE * coordinateCount + workCount);
    let to = from;
    for (let index = 0; index < coordinateCount; index++) {
      const first = LANE_COUNT * firstPortOf(index) + lane;
      numbers[to++] = values[first + LANE_COUNT * PORT.position];
      numbers[to++] = values[first + LANE_COUNT * PORT.velocity];
      numbers[to++] = values[first + LANE_COUNT * PORT.sin];
      numbers[to++] = values[first + LANE_COUNT * PORT.cos];
    }
    for (let term = 0; term < workCount; term++) numbers[to++] = values[LANE_COUNT * (FIRST_WORK_CELL + term) + lane];
    return from;
  }

  read(from: number, index: number, out: Motion): void {
    const { numbers } = this;
    const at = from + NUMBERS_PER_COORDINATE * index;
    out.angle = numbers[at];
    out.velocity = numbers[at + 1];
    out.sin = numbers[at + 2];
    out.cos = numbers[at + 3];
  }

  workOf(from: number, term: number): number {
    return this.numbers[from + NUMBERS_PER_COORDINATE * this.coordinateCount + term];
  }
}
