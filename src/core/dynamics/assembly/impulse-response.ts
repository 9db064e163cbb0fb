// What a push does to a mechanism at the start of its leg. The factors of its mass matrix are those of
// equations/mass-matrix-elimination.ts, and are kept for as long as the pose and the joints' freedoms stay the same.
import type { Coordinate } from '../../parts/coordinates/coordinate.js';
import { PORT } from '../../parts/coordinates/coordinate-ports.js';
import { Lane } from '../../series/program-inputs-outputs.js';
import type { Program } from '../../series/programs/interpret-then-compile.js';
import type { Bodies } from '../bodies/bodies.js';
import { factorPrograms } from './equations/program-cache.js';
import type { Structure } from './build-parts.js';
import type { Workspace } from '../../series/programs/program-memory.js';

const lane = new Lane();

export class MassMatrix {
  private readonly program: Program;
  /** By coordinate: where its row begins among the factors, and the position and the freedom that they are for. */
  private readonly rowStarts: number[] = [];
  private readonly positions: Float64Array;
  private readonly freedoms: Float64Array;
  private readonly factors: Float64Array;
  /** A pump's length depends on the time too. */
  private madeAt = { tick: NaN, seconds: NaN };

  constructor(
    private readonly bodies: Bodies,
    private readonly structure: Structure,
  ) {
    const { coordinates } = structure;
    this.program = factorPrograms.of(structure).program;
    let entryCount = 0;
    for (const { depth } of coordinates) {
      this.rowStarts.push(entryCount);
      entryCount += depth + 1;
    }
    this.factors = new Float64Array(entryCount);
    this.positions = new Float64Array(coordinates.length).fill(NaN);
    this.freedoms = new Float64Array(coordinates.length);
  }

  /** Turns the pushes on one tree, by coordinate from its root on, into the changes of speed. Springs pass on none. */
  respond(root: Coordinate, pushes: number[], freedomOf: (joint: Coordinate) => number): void {
    if (!this.isCurrent(root, freedomOf)) this.factorise(freedomOf);
    this.solve(root, pushes);
  }

  /** The same for several sets of pushes, from a flight's inputs and with no joint locked. */
  respondFreely(inputs: readonly number[], root: Coordinate, pushes: number[][]): number[][] {
    this.factoriseFreely(inputs);
    for (const each of pushes) this.solve(root, each);
    return pushes;
  }

  /** Their product is the determinant of the matrix's inverse, among the coordinates that forces move. */
  freeInversePivots(inputs: readonly number[]): number[] {
    this.factoriseFreely(inputs);
    return this.structure.coordinates.flatMap(({ index, depth, isPrescribed }) =>
      isPrescribed ? [] : this.factors[this.rowStarts[index] + depth],
    );
  }

  private factoriseFreely(inputs: readonly number[]): void {
    const workspace = this.program.workspace(1);
    lane.enter(workspace, inputs);
    for (const { sticking } of this.structure.coordinates) if (sticking) lane.set(sticking.freedom, 1);
    this.takeFactors(workspace);
    this.positions.fill(NaN);
  }

  private solve({ index: first, end }: Coordinate, pushes: number[]): void {
    const { rowStarts, factors } = this;
    const { coordinates } = this.structure;
    for (let index = end - 1; index >= first; index--) {
      const [rowAt, push] = [rowStarts[index], pushes[index - first]];
      if (push === 0) continue;
      for (let above = coordinates[index].holder; above; above = above.holder)
        pushes[above.index - first] -= factors[rowAt + above.depth] * push;
    }
    for (let index = first; index < end; index++) {
      const { depth, holder } = coordinates[index];
      const rowAt = rowStarts[index];
      let change = pushes[index - first] * factors[rowAt + depth];
      for (let above = holder; above; above = above.holder)
        change -= factors[rowAt + above.depth] * pushes[above.index - first];
      pushes[index - first] = change;
    }
  }

  private isCurrent({ index: first, end }: Coordinate, freedomOf: (joint: Coordinate) => number): boolean {
    const { angle, tick, startSeconds } = this.bodies;
    const { coordinates, extensibleLinks } = this.structure;
    const isThen = this.madeAt.tick === tick && this.madeAt.seconds === startSeconds[coordinates[first].slot];
    if (extensibleLinks.length > 0 && !isThen) return false;
    for (let index = first; index < end; index++) {
      const joint = coordinates[index];
      if (angle[joint.slot] !== this.positions[index] || (joint.sticking && freedomOf(joint) !== this.freedoms[index]))
        return false;
    }
    return true;
  }

  private factorise(freedomOf: (joint: Coordinate) => number): void {
    const { angle, sin, cos, tick, startSeconds } = this.bodies;
    const { coordinates, ports, ownStates, oscillators } = this.structure;
    const workspace = this.program.workspace(1);
    lane.enter(workspace, ports.inputs);
    for (const joint of coordinates) {
      const { index, slot, firstPort, sticking } = joint;
      lane.set(firstPort + PORT.position, (this.positions[index] = angle[slot]));
      lane.set(firstPort + PORT.sin, sin[slot]);
      lane.set(firstPort + PORT.cos, cos[slot]);
      if (sticking) lane.set(sticking.freedom, (this.freedoms[index] = freedomOf(joint)));
    }
    this.madeAt = { tick, seconds: startSeconds[coordinates[0].slot] };
    ownStates?.enter(lane);
    for (const oscillator of oscillators) oscillator.beginPiece(lane, tick, this.madeAt.seconds);
    this.takeFactors(workspace);
  }

  private takeFactors(workspace: Workspace): void {
    const { factors } = this;
    workspace.run(1);
    for (let at = 0; at < factors.length; at++) factors[at] = lane.get(this.structure.ports.inputs.length + at);
  }
}
