import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { Sweep } from '../../dynamics/mechanism.js';
import { type PairVisitor, RESULT, results, SPARE, visitPairs } from '../../kernel/kernel.js';
import { spend } from '../../basics/work-budget.js';
import { HELD_CM } from '../tolerances.js';

/** Each arm has a plane of its own. Their boxes are set apart, or all arms' bobs would be paired. */
const BETWEEN_ARMS_CM = 1e5;
const NO_SLOTS: readonly number[] = [];

/**
 * Sweep and prune over the boxes that bodies sweep in their legs, along the axis on which the pivots spread most. The
 * kernel does it, and is given here the boxes of all but lone pendulums.
 * It is all scratch: which pairs it reports depends only on the legs, and the order never matters.
 * Only pendulums and obstacles have boxes. A coordinate that has stops is always paired with those.
 */
export class BroadPhase {
  private known: readonly number[] = [];
  private readonly sweep = new Sweep();

  constructor(private readonly bodies: Bodies) {}

  /** False once a body has been added or removed, until the next `refresh`. */
  get knowsAllBodies(): boolean {
    return this.known === this.bodies.slots;
  }

  refresh(): void {
    if (!this.knowsAllBodies) this.adopt();
    const { bodies } = this;
    const { kernel } = bodies;
    kernel.boundAllLone(bodies.listLone());
    for (const { slots } of bodies.allAssemblies())
      for (const slot of slots) if (bodies.isPendulum(slot)) this.bound(slot);
    if (!kernel.sortBoxes()) {
      const { sweepOrder, boxLow } = bodies;
      sweepOrder.subarray(0, this.known.length).sort((a, b) => boxLow[a] - boxLow[b]);
      kernel.notePlaces();
    }
    kernel.noteAllWidths();
  }

  /** Follows a change in one body's leg. */
  update(slot: number): void {
    if (!this.hasBox(slot)) return;
    this.bound(slot);
    spend(this.bodies.kernel.followBox(slot));
  }

  /** Those that can move, whether or not they may touch. With `sweepsDiscs`, it leaves out lone discs that plainly miss. */
  forEachPair(visit: PairVisitor, { sweepsDiscs = false } = {}): void {
    const { bodies } = this;
    for (const stopped of [bodies.rails, bodies.fittings])
      for (const slot of stopped.keys()) for (const stop of this.stopsOf(slot)) visit(slot, stop, NaN);
    visitPairs(visit, bodies.kernel.findPairs, Number(sweepsDiscs));
  }

  /** `update` for two lone pendulums, and then `forEachPair` for the pairs that they are in. */
  followLonePair(a: number, b: number, visit: PairVisitor): void {
    visitPairs(visit, this.bodies.kernel.followLonePair, a, b);
  }

  neighboursOf(slot: number): number[] {
    if (!this.hasBox(slot)) return this.stopsOf(slot);
    spend(this.bodies.kernel.findNeighbours(slot));
    return this.bodies.fittings.has(slot)
      ? [...this.listedBeside(slot), ...this.stopsOf(slot)]
      : this.listedBeside(slot);
  }

  /** The same for a lone pendulum, leaving out `partner`, and the lone discs that are further than `gapCm` at that moment. */
  closeNeighboursOf(slot: number, partner: number, atSeconds: number, gapCm: number): readonly number[] {
    spend(this.bodies.kernel.findCloseNeighbours(slot, partner, atSeconds, gapCm));
    return results[RESULT.listedCount] === 0 ? NO_SLOTS : this.listedBeside(slot);
  }

  private listedBeside(slot: number): number[] {
    const { bodies } = this;
    const { listed } = bodies;
    const found: number[] = [];
    for (let index = 0; index < results[RESULT.listedCount]; index++)
      if (bodies.mayTouch(slot, listed[index])) found.push(listed[index]);
    return found;
  }

  /** A pendulum or an obstacle. */
  private hasBox(slot: number): boolean {
    return this.bodies.isPendulum(slot);
  }

  private stopsOf(slot: number): number[] {
    const { bodies } = this;
    const rail = bodies.rails.get(slot);
    if (rail) return rail.stops.filter((stop) => Number.isFinite(bodies.pivotX[stop]));
    const role = bodies.roleOf(slot);
    const roles = role ? (role === 'stretch' ? (['fullLength'] as const) : []) : (['minAngle', 'maxAngle'] as const);
    return roles.flatMap((each) => bodies.fittingOf(bodies.ownerOf(slot), each) ?? []);
  }

  /** An obstacle's box never changes, so `adopt` sets it. */
  private bound(slot: number): void {
    const { bodies } = this;
    const assembly = bodies.assemblyOf(slot);
    if (assembly) {
      // An only box meets no other, and all are bounded afresh when a body is added.
      if (bodies.slots.length === 1) return;
      const { x, y, halfWidth, halfHeight, strayCm } = assembly.sweep(slot, this.sweep);
      const marginCm = bodies.extent[slot] + strayCm + HELD_CM;
      const arm = bodies.armOf(slot);
      const apartCm = arm === undefined ? 0 : (arm + 1) * BETWEEN_ARMS_CM;
      bodies.kernel.setBox(slot, x + apartCm, y + apartCm, halfWidth + marginCm, halfHeight + marginCm);
    } else if (!bodies.isFixed(slot)) bodies.kernel.boundLonePair(slot, SPARE);
  }

  private boundObstacle(slot: number): void {
    const { kernel, pivotX, pivotY, shapes, skin } = this.bodies;
    const xs = [0, ...shapes[slot].map(({ x }) => x)];
    const ys = [0, ...shapes[slot].map(({ y }) => y)];
    const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const [x, y] = [pivotX[slot] + (left + right) / 2, pivotY[slot] + (bottom + top) / 2];
    kernel.setBox(slot, x, y, (right - left) / 2 + skin[slot] + HELD_CM, (top - bottom) / 2 + skin[slot] + HELD_CM);
  }

  private adopt(): void {
    const { kernel, slots, pendulumSlots, sweepOrder, pivotX, pivotY, length } = this.bodies;
    this.known = slots;
    sweepOrder.set(slots);
    const spreadAcross = spreadOf(pendulumSlots.map((slot) => pivotX[slot]));
    kernel.beginSweeping(
      slots.length,
      spreadAcross >= spreadOf(pendulumSlots.map((slot) => pivotY[slot] - length[slot])),
    );
    for (const slot of slots.slice(pendulumSlots.length)) this.boundObstacle(slot);
  }
}

function spreadOf(values: number[]): number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return values.reduce((sum, value) => sum + Math.abs(value - mean), 0);
}
