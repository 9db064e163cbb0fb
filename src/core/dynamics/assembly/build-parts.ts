// A mechanism's parts, built from the bodies' fields: what does not change while it flies.
import { Cart } from '../../parts/coordinates/cart.js';
import {
  PORT,
  PORTS_PER_COORDINATE,
  type Coordinate,
  type Given,
  type Seat,
} from '../../parts/coordinates/coordinate.js';
import { Link } from '../../parts/coordinates/pendulum-link.js';
import { Servo } from '../../parts/coordinates/prescribed-motion-cart.js';
import { Spring } from '../../parts/forces/spring.js';
import { KINDS } from '../../parts/joint-force-list.js';
import type { Oscillator } from '../../parts/oscillator.js';
import type { Guard, Part, OwnState } from '../../parts/part.js';
import { Ports } from '../../series/program-inputs-outputs.js';
import type { Bodies } from '../bodies/bodies.js';
import type { Accessory } from '../mechanism.js';
import { OwnStates } from './flight/part-state-variables.js';

/** Every program's first inputs: the time that a piece should cover, and the mechanism's pace. The coordinates' follow. */
export const SECONDS_PORT = 0;
export const PACE_PORT = 1;
export const firstPortOf = (index: number): number => PACE_PORT + 1 + PORTS_PER_COORDINATE * index;

const NONE: readonly never[] = [];

export const isServo = ({ slide, fields }: Accessory): boolean => slide !== undefined && !('mass' in fields);

function givenIn(fields: Partial<Accessory['fields']>): Given {
  return (name) => fields[name] ?? 0;
}

/** The same array for none, since most mechanisms have none and there may be many. */
const orNone = <Item>(items: Item[]): readonly Item[] => (items.length > 0 ? items : NONE);

export class Structure {
  readonly ports = new Ports();
  /** Each is followed by its descendants. */
  readonly coordinates: Coordinate[] = [];
  /** The coordinates, then the forces at each one's joint, and then the springs. */
  readonly parts: readonly Part[];
  readonly springs: readonly Spring[];
  /** Those that a flight calls on. */
  readonly oscillators: readonly Oscillator[];
  readonly beginningParts: readonly Part[];
  readonly limitingParts: readonly Part[];
  readonly guards: readonly Guard[];
  /** These two are absent where there are none, as in most mechanisms. The parts are by slot. */
  readonly ownStates: OwnStates | undefined;
  readonly reportingParts: Map<number, Part[]> | undefined;
  /** 1/s: about the fastest of its small swings, decays and waves. */
  readonly pace: number;
  readonly paceWithoutSprings: number;
  /** What a term costs: one for each entry of the mass matrix, and two for each spring. */
  readonly size: number;
  /** The joint of each force, in order. */
  private forcedJoints = '';

  /** Also notes in `bodies.coordinateIndex` where each slot went. */
  constructor(bodies: Bodies, slots: readonly number[], records: readonly Accessory[]) {
    const { coordinates, ports } = this;
    ports.inputs.push(NaN, NaN);
    this.plantTrees(bodies, slots);
    for (const coordinate of coordinates.toReversed()) coordinate.gatherDescendants();
    const parts: Part[] = [...coordinates];
    let stateSlots: Map<OwnState, number> | undefined;
    for (const coordinate of coordinates) {
      const given = bodies.givenIn(coordinate.slot);
      bodies.coordinateIndex[coordinate.slot] = coordinate.index;
      coordinate.takePorts(ports);
      ports.inputs[coordinate.firstPort + PORT.input] = coordinate.input;
      if (coordinate.isPrescribed) continue;
      for (const Kind of KINDS) {
        if (given(Kind.presence) === 0) continue;
        const { slot } = coordinate;
        const part = new Kind(coordinate, given, ports);
        parts.push(part);
        for (const state of part.ownStates ?? NONE) (stateSlots ??= new Map()).set(state, slot);
        if (part.report)
          (this.reportingParts ??= new Map()).set(slot, [...(this.reportingParts.get(slot) ?? []), part]);
        this.forcedJoints += ` ${coordinate.index}`;
      }
    }
    this.ownStates = stateSlots && new OwnStates(bodies, stateSlots);
    const topPace = (): number => coordinates.reduce((fastest, { pace }) => Math.max(fastest, pace), 0);
    this.paceWithoutSprings = topPace();
    const linkOf = (pendulum: number): Coordinate =>
      coordinates[bodies.coordinateIndex[bodies.slotOf(pendulum) ?? NaN]];
    this.springs = orNone(
      records.flatMap(({ id, slide, pendulums, fields }) =>
        slide ? [] : new Spring(id, pendulums.map(linkOf), givenIn(fields), ports),
      ),
    );
    this.parts = parts.concat(this.springs);
    this.pace = ports.inputs[PACE_PORT] = topPace();
    this.oscillators = orNone(this.parts.flatMap(({ oscillator }) => oscillator ?? []));
    this.beginningParts = orNone(this.parts.filter((part) => part.beginPiece !== undefined));
    this.limitingParts = orNone(this.parts.filter((part) => part.trustedSeconds !== undefined));
    this.guards = orNone(this.parts.flatMap(({ guard }) => guard ?? []));
    this.size = coordinates.reduce((count, { depth }) => count + depth + 1, 2 * this.springs.length);
  }

  /** Mechanisms that agree in this share their programs. */
  topology(): string {
    return this.parts.map(({ topology }) => topology).join() + this.forcedJoints;
  }

  /** A link's torque, a cart's force or a servo's acceleration, in SI units. It leaves what building afresh would. */
  setInput(coordinate: Coordinate, input: number): void {
    coordinate.input = this.ports.inputs[coordinate.firstPort + PORT.input] = coordinate.forceUnit * input;
  }

  private plantTrees(bodies: Bodies, slots: readonly number[]): void {
    const { coordinates, ports } = this;
    const hangingFrom = new Map<number | undefined, number[]>();
    for (const slot of slots) {
      const holder = bodies.holderOf(slot);
      const siblings = hangingFrom.get(holder);
      if (siblings) siblings.push(slot);
      else hangingFrom.set(holder, [slot]);
    }
    const plantBelow = (holder?: Coordinate): void => {
      for (const slot of hangingFrom.get(holder?.slot) ?? []) {
        const coordinate = coordinateOf(bodies, { slot, index: coordinates.length, holder, ports });
        coordinates.push(coordinate);
        plantBelow(coordinate);
        coordinate.end = coordinates.length;
      }
    };
    plantBelow();
    if (coordinates.length < slots.length) throw new Error('the pendulums hang from each other in a cycle');
  }
}

function coordinateOf(bodies: Bodies, seat: Seat): Coordinate {
  const [cart, given] = [bodies.cartIn(seat.slot), bodies.givenIn(seat.slot)];
  if (!cart) return new Link(seat, given);
  return isServo(cart)
    ? new Servo(seat, given, cart.slide?.minPosition, cart.slide?.maxPosition)
    : new Cart(seat, given);
}
