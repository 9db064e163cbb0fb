// What does not change while a mechanism flies, in cm, kg and s: a forest of coordinates, and the springs across it.
//
// A link carries everything below it at its bob. Folding that into its inertia and its moments here leaves the equations
// with one constant of each kind for each link, however deep the tree.
import type { Bodies } from '../bodies.js';
import type { Part } from '../mechanism.js';
import { CM_PER_METRE, CORE_UNITS_PER_JOULE, ownInertiaOf } from '../units.js';
import { scratch, STRIDE } from './scratch.js';

export const isServo = ({ slide, fields }: Part): boolean => slide !== undefined && !('mass' in fields);

/** A link's angle, or a cart's position. A cart counts as a link of length 1 that always moves along x. */
export class Coordinate {
  /** Where its series begin in the scratch. */
  readonly at: number;
  readonly depth: number;
  /** The other side of its joint: `holder`, unless that is a cart. */
  readonly parent: Coordinate | undefined;
  readonly root: Coordinate;
  /** The index after its last descendant's. */
  end = 0;
  /** Where its row of the mass matrix begins. */
  rowAt = 0;
  isServo = false;
  length = 1;
  pivotX = 0;
  pivotY = 0;

  /** Of this body alone; the moments are about its pivot. */
  ownMass = 0;
  ownMoment = 0;
  ownInertia = 0;
  /** With all that hangs from it. A cart's inertia is that mass. */
  mass = 0;
  weight = 0;
  moment = 0;
  weightMoment = 0;
  inertia = 0;

  /** A constant torque at the joint, or force on the cart. */
  force = 0;
  /** That, less the reactions of its children's. */
  netForce = 0;
  /** The force for a unit of the joint's speed, and for its square. */
  damping = 0;
  drag = 0;
  friction = 0;

  /** The amplitudes of its one sine wave, which is a link's drive or a servo's shake. */
  drive = 0;
  shakeX = 0;
  shakeY = 0;
  hasWave = false;
  hertz = 0;
  phase = 0;
  acceleration = 0;
  minPosition = -Infinity;
  maxPosition = Infinity;

  constructor(
    readonly slot: number,
    readonly index: number,
    readonly isCart: boolean,
    /** What it hangs from. */
    readonly holder: Coordinate | undefined,
  ) {
    this.at = index * STRIDE;
    this.depth = holder ? holder.depth + 1 : 0;
    this.parent = holder?.isCart ? undefined : holder;
    this.root = holder?.root ?? this;
  }
}

export interface SpringEnd {
  link: Coordinate;
  /** From the link's pivot. */
  reach: number;
}

export interface Spring {
  id: string;
  /** Where its series begin in the scratch. */
  at: number;
  from: SpringEnd;
  /** Nothing for an anchor. */
  to: SpringEnd | undefined;
  anchorX: number;
  anchorY: number;
  stiffness: number;
  damping: number;
  restLength: number;
}

export class Structure {
  /** Each is followed by its descendants. */
  readonly coordinates: Coordinate[] = [];
  readonly springs: Spring[] = [];
  /** Those whose force changes its law when their speed changes sign. */
  readonly rough: readonly Coordinate[];
  readonly hasFriction: boolean;
  readonly hasServo: boolean;
  readonly hasWaves: boolean;
  /** 1/s: about the fastest of its small swings, decays and waves. */
  readonly pace: number;
  /** Of the mass matrix. */
  readonly entryCount: number;
  private readonly isIdealButForForces: boolean;
  private forcedCount: number;

  /** Also notes in `bodies.coordinateIndex` where each slot went. */
  constructor(bodies: Bodies, slots: readonly number[], parts: readonly Part[]) {
    const { coordinates, springs } = this;
    this.plantTrees(bodies, slots);
    let entryCount = 0;
    for (const coordinate of coordinates) {
      bodies.coordinateIndex[coordinate.slot] = coordinate.index;
      coordinate.rowAt = entryCount;
      entryCount += coordinate.depth + 1;
      if (!coordinate.isCart) readLink(bodies, coordinate);
    }
    for (const part of parts) {
      const carriage = part.slide && bodies.carriageOf(part.id);
      if (carriage === undefined) springs.push(this.springOf(bodies, part));
      else readCart(part, coordinates[bodies.coordinateIndex[carriage]]);
    }
    for (let index = coordinates.length - 1; index >= 0; index--) gatherDescendants(coordinates[index]);

    this.entryCount = entryCount;
    this.rough = coordinates.filter(({ friction, drag }) => friction > 0 || drag > 0);
    this.hasFriction = this.rough.some(({ friction }) => friction > 0);
    this.hasServo = coordinates.some(({ isServo }) => isServo);
    this.hasWaves = coordinates.some(({ hasWave }) => hasWave);
    this.forcedCount = coordinates.filter(({ force }) => force !== 0).length;
    this.isIdealButForForces =
      !(this.hasServo || this.hasWaves || this.rough.length > 0) &&
      coordinates.every(({ damping }) => damping === 0) &&
      springs.every(({ damping }) => damping === 0);
    this.pace = paceOf(coordinates, springs);
    scratch.makeRoom(coordinates.length, springs.length, entryCount);
  }

  /** Nothing but gravity and springs without damping acts, so a free flight has nothing to book. */
  get isIdeal(): boolean {
    return this.isIdealButForForces && this.forcedCount === 0;
  }

  /** A link's torque, a cart's force or a servo's acceleration, in SI units. It leaves what building afresh would. */
  setInput(coordinate: Coordinate, input: number): void {
    if (coordinate.isServo) {
      coordinate.acceleration = CM_PER_METRE * input;
      return;
    }
    const force = (coordinate.isCart ? CM_PER_METRE : CORE_UNITS_PER_JOULE) * input;
    this.forcedCount += Number(force !== 0) - Number(coordinate.force !== 0);
    coordinate.force = force;
    this.sumForcesOn(coordinate);
    if (coordinate.parent) this.sumForcesOn(coordinate.parent);
  }

  /** In the order of `gatherDescendants`, which the rounding depends on. */
  private sumForcesOn(coordinate: Coordinate): void {
    let reactions = 0;
    for (let index = coordinate.end - 1; index > coordinate.index; index--) {
      const { parent, force } = this.coordinates[index];
      if (parent === coordinate) reactions -= force;
    }
    coordinate.netForce = reactions + coordinate.force;
  }

  private plantTrees(bodies: Bodies, slots: readonly number[]): void {
    const { coordinates } = this;
    const hangingFrom = new Map<number | undefined, number[]>();
    for (const slot of slots) {
      const holder = bodies.holderOf(slot);
      const siblings = hangingFrom.get(holder);
      if (siblings) siblings.push(slot);
      else hangingFrom.set(holder, [slot]);
    }
    const plantBelow = (holder?: Coordinate): void => {
      for (const slot of hangingFrom.get(holder?.slot) ?? []) {
        const coordinate = new Coordinate(slot, coordinates.length, bodies.rails.has(slot), holder);
        coordinates.push(coordinate);
        plantBelow(coordinate);
        coordinate.end = coordinates.length;
      }
    };
    plantBelow();
    if (coordinates.length < slots.length) throw new Error('the pendulums hang from each other in a cycle');
  }

  private springOf(bodies: Bodies, { id, pendulums, fields }: Part): Spring {
    const { stiffness = 0, damping = 0, restLength = 0, offset = 0, anchorX = 0, anchorY = 0 } = optional(fields);
    const ends = pendulums.map((pendulum) => {
      const link = this.coordinates[bodies.coordinateIndex[bodies.slotOf(pendulum) ?? NaN]];
      return { link, reach: link.length - offset };
    });
    const at = this.springs.length * STRIDE;
    return { id, at, from: ends[0], to: ends.at(1), anchorX, anchorY, stiffness, damping, restLength };
  }
}

const optional = (fields: Part['fields']): Partial<Part['fields']> => fields;

function readLink({ given }: Bodies, link: Coordinate): void {
  const { slot } = link;
  const [length, mass, rodMass] = [given.length[slot], given.mass[slot], given.rodMass[slot]];
  const [massOffset, gravity] = [given.massOffset[slot], CM_PER_METRE * given.gravity[slot]];
  link.length = length;
  if (!link.parent) {
    link.pivotX = given.pivotX[slot];
    link.pivotY = given.pivotY[slot];
  }
  link.ownMass = mass + rodMass;
  link.ownMoment = mass * (length - massOffset) + (rodMass * length) / 2;
  link.ownInertia = ownInertiaOf({ length, mass, rodMass, massOffset, inertia: given.inertia[slot] });
  link.weight = gravity * link.ownMass;
  link.weightMoment = gravity * link.ownMoment;
  link.force = CORE_UNITS_PER_JOULE * given.torque[slot];
  link.damping = given.damping[slot] * link.ownInertia;
  link.drag = given.drag[slot] * link.ownInertia;
  link.friction = CORE_UNITS_PER_JOULE * given.friction[slot];
  link.drive = CORE_UNITS_PER_JOULE * given.driveTorque[slot];
  link.hasWave = link.drive !== 0;
  link.hertz = link.hasWave ? given.driveFrequency[slot] : 0;
  link.phase = given.drivePhase[slot];
}

function readCart(part: Part, cart: Coordinate): void {
  const fields = optional(part.fields);
  cart.isServo = isServo(part);
  if (cart.isServo) {
    cart.acceleration = CM_PER_METRE * (fields.acceleration ?? 0);
    cart.shakeX = fields.shakeX ?? 0;
    cart.shakeY = fields.shakeY ?? 0;
    cart.hasWave = cart.shakeX !== 0 || cart.shakeY !== 0;
    cart.hertz = cart.hasWave ? (fields.shakeFrequency ?? 0) : 0;
    cart.phase = fields.shakePhase ?? 0;
    cart.minPosition = part.slide?.minPosition ?? -Infinity;
    cart.maxPosition = part.slide?.maxPosition ?? Infinity;
    return;
  }
  cart.ownMass = cart.ownInertia = fields.mass ?? 0;
  cart.force = CM_PER_METRE * (fields.force ?? 0);
  cart.damping = (fields.damping ?? 0) * cart.ownMass;
  cart.friction = CM_PER_METRE * (fields.friction ?? 0);
}

/** Its descendants have had their turn, and have left their mass in its `mass`. */
function gatherDescendants(coordinate: Coordinate): void {
  const { length, holder, parent, mass: carriedMass } = coordinate;
  coordinate.inertia = coordinate.ownInertia + carriedMass * length * length;
  coordinate.moment = coordinate.ownMoment + carriedMass * length;
  coordinate.mass += coordinate.ownMass;
  coordinate.netForce += coordinate.force;
  if (parent) parent.netForce -= coordinate.force;
  if (!holder) return;
  holder.mass += coordinate.mass;
  holder.weight += coordinate.weight;
  holder.weightMoment += coordinate.weight * holder.length;
}

export function paceOf(coordinates: readonly Coordinate[], springs: readonly Spring[]): number {
  const stiffnesses = coordinates.map((each) => (each.isCart ? 0 : Math.abs(each.weightMoment)));
  const dampings = coordinates.map(({ damping }) => damping);
  for (const { from, to, stiffness, damping } of springs) {
    for (const { link, reach } of to ? [from, to] : [from]) {
      stiffnesses[link.index] += stiffness * reach * reach;
      dampings[link.index] += damping * reach * reach;
    }
  }
  return coordinates.reduce((fastest, { index, inertia, hertz, isServo }) => {
    const ownPace = isServo ? 0 : Math.sqrt(stiffnesses[index] / inertia) + dampings[index] / inertia;
    return Math.max(fastest, ownPace, 2 * Math.PI * Math.abs(hertz));
  }, 0);
}
