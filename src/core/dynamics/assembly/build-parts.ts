// A mechanism's parts, built from the bodies' fields: what does not change while it flies.
import type { FormulaInput } from '../../formula/expression.js';
import { ArmSpin } from '../../parts/coordinates/arm-spin.js';
import type { Coordinate } from '../../parts/coordinates/coordinate.js';
import { PORT, PORTS_PER_COORDINATE } from '../../parts/coordinates/coordinate-ports.js';
import { Link } from '../../parts/coordinates/pendulum-link.js';
import { Spring } from '../../parts/forces/spring.js';
import { Formula } from '../../parts/formula/formula.js';
import { KINDS } from '../../parts/joint-force-list.js';
import { ExtensibleLink } from '../../parts/length/extensible-link.js';
import { Tether } from '../../parts/length/tether.js';
import type { Oscillator } from '../../parts/oscillator.js';
import type { Guard, Part } from '../../parts/part.js';
import type { OwnState } from '../../parts/own-state.js';
import { Ports, type InputPort } from '../../series/program-inputs-outputs.js';
import type { Bodies } from '../bodies/bodies.js';
import { expressionOf } from '../bodies/force-records.js';
import type { Accessory, Setting } from '../mechanism.js';
import { OwnStates } from './flight/part-state-variables.js';
import { plantTrees } from './plant-trees.js';

/** Every program's first inputs: the time that a piece should cover, and the mechanism's pace. The coordinates' follow. */
export const SECONDS_PORT = 0;
export const PACE_PORT = 1;
export const firstPortOf = (index: number): number => PACE_PORT + 1 + PORTS_PER_COORDINATE * index;

const NONE: readonly never[] = [];

/** The same array for none, since most mechanisms have none and there may be many. */
const orNone = <Item>(items: Item[]): readonly Item[] => (items.length > 0 ? items : NONE);

export class Structure {
  readonly ports = new Ports();
  /** Each is followed by its descendants. */
  readonly coordinates: readonly Coordinate[];
  /** The coordinates, then the parts at each one, the springs, and the formulas. */
  readonly parts: readonly Part[];
  readonly springs: readonly Spring[];
  readonly formulas: readonly Formula[];
  /** The coordinates whose motion is prescribed. */
  readonly drives: readonly Coordinate[];
  /** Those that a flight calls on. */
  readonly oscillators: readonly Oscillator[];
  readonly beginningParts: readonly Part[];
  readonly complainingParts: readonly Part[];
  readonly limitingParts: readonly Part[];
  readonly guards: readonly Guard[];
  readonly extensibleLinks: readonly ExtensibleLink[];
  readonly tethers: readonly Tether[];
  /** Its speeds can change at a stroke in mid-flight. */
  readonly mayJump: boolean;
  /** Absent where there are none, as in most mechanisms. */
  readonly ownStates: OwnStates | undefined;
  /** 1/s: about the fastest of its small swings, decays and waves. */
  readonly pace: number;
  readonly paceWithoutSprings: number;
  /** What a term costs: one for each entry of the mass matrix and each operation of a formula, and two for each spring. */
  readonly size: number;
  /** The coordinate of each part that is at one, in order. */
  private forcedJoints = '';

  /** `lastPartsOf` makes parts that only look at the others. Also notes in `bodies.coordinateIndex` where each slot went. */
  constructor(
    bodies: Bodies,
    slots: readonly number[],
    records: readonly Accessory[],
    setting: Setting,
    lastPartsOf?: (parts: readonly Part[], ports: Ports) => readonly Part[],
  ) {
    const { ports } = this;
    ports.inputs.push(NaN, NaN);
    const coordinates = (this.coordinates = plantTrees(bodies, slots, records, setting, ports));
    for (const coordinate of coordinates.toReversed()) coordinate.gatherDescendants();

    const parts: Part[] = [...coordinates];
    let stateSlots: Map<OwnState, number> | undefined;
    for (const coordinate of coordinates) {
      bodies.coordinateIndex[coordinate.slot] = coordinate.index;
      const own = this.partsAt(bodies, coordinate);
      for (const part of own) {
        parts.push(part);
        for (const state of part.ownStates ?? NONE) (stateSlots ??= new Map()).set(state, coordinate.slot);
        this.forcedJoints += ` ${coordinate.index}`;
      }
      coordinate.reporters = orNone([coordinate, ...own].filter((part: Part) => part.report !== undefined));
    }
    this.ownStates = stateSlots && new OwnStates(bodies, stateSlots);

    const topPace = (): number => coordinates.reduce((fastest, { pace }) => Math.max(fastest, pace), 0);
    this.paceWithoutSprings = topPace();
    const coordinateOf = (id: number | string): Coordinate =>
      coordinates[bodies.coordinateIndex[(typeof id === 'number' ? bodies.slotOf(id) : bodies.carriageOf(id)) ?? NaN]];
    this.springs = orNone(
      records.flatMap(({ kind, id, pendulums, fields }) => {
        const given = (name: string): number => (fields as Partial<typeof fields>)[name] ?? 0;
        return kind === 'spring' ? new Spring(id, pendulums.map(coordinateOf), given, ports) : [];
      }),
    );
    this.formulas = orNone(this.formulasOf(records, coordinateOf));
    const all = (this.parts = parts.concat(this.springs, this.formulas));
    if (lastPartsOf) all.push(...lastPartsOf(all, ports));
    this.pace = ports.inputs[PACE_PORT] = topPace();
    this.drives = orNone(coordinates.filter(({ isPrescribed }) => isPrescribed));
    this.oscillators = orNone(all.flatMap(({ oscillator }) => oscillator ?? []));
    this.beginningParts = orNone(all.filter((part) => part.beginPiece !== undefined));
    this.complainingParts = orNone(all.filter((part) => part.complaint !== undefined));
    this.limitingParts = orNone(all.filter((part) => part.trustedSeconds !== undefined));
    this.guards = orNone(all.flatMap(({ guards }) => guards ?? []));
    this.extensibleLinks = orNone(coordinates.filter((each) => each instanceof ExtensibleLink));
    this.tethers = orNone(all.filter((part) => part instanceof Tether));
    this.mayJump = this.extensibleLinks.some(({ stretch }) => stretch);
    const ofFormulas = this.formulas.reduce((count, { size }) => count + size, 0);
    this.size = coordinates.reduce((count, { depth }) => count + depth + 1, 2 * this.springs.length + ofFormulas);
  }

  /** Mechanisms that agree in this share their programs. */
  topology(): string {
    return this.parts.map(({ topology }) => topology).join() + this.forcedJoints;
  }

  /** Of a pendulum or a cart, in the user's unit. It leaves what building afresh would. */
  setInput(body: Coordinate, input: FormulaInput, value: number): void {
    if (input === 'voltage') {
      for (const part of body.reporters) part.setInput?.(input, value, this.ports);
      return;
    }
    const coordinate = coordinateDrivenBy(body, input);
    coordinate.input = this.ports.inputs[coordinate.firstPort + PORT.input] = coordinate.forceUnit * value;
  }

  private partsAt(bodies: Bodies, coordinate: Coordinate): Part[] {
    const { ports, coordinates } = this;
    const { slot, index, end, firstPort, input, isPrescribed } = coordinate;
    const parts = [...coordinate.takePorts(ports)];
    ports.inputs[firstPort + PORT.input] = input;
    if (bodies.isArm(slot))
      parts.push(
        new ArmSpin(
          coordinate,
          coordinates.slice(index, end).filter((each) => each instanceof Link),
          ports,
        ),
      );
    if (isPrescribed || bodies.roleOf(slot)) return parts;
    const given = bodies.givenIn(slot);
    for (const Kind of KINDS)
      if (given(Kind.presence) !== 0 || Kind.isNeededBy?.(coordinate)) parts.push(new Kind(coordinate, given, ports));
    return parts;
  }

  /** Those of voltages come first, since a current that another formula reads may follow from them. */
  private formulasOf(records: readonly Accessory[], coordinateOf: (id: number | string) => Coordinate): Formula[] {
    return records
      .flatMap(({ id, formula, fields }) => (formula ? { id, formula, parameters: fields } : []))
      .sort((p, q) => Number(q.formula.input === 'voltage') - Number(p.formula.input === 'voltage'))
      .map(({ id, formula, parameters }) => {
        const target = coordinateDrivenBy(coordinateOf(formula.body), formula.input);
        return new Formula(
          { id, ...formula, expression: expressionOf(formula) },
          target,
          { parameters, coordinateOf },
          this.ports,
        );
      });
  }
}

/** Where a pendulum's or a cart's input is, and what a unit of the user's is there. */
export function portOfInput(body: Coordinate, input: FormulaInput): { port: InputPort; unit: number } {
  const port = body.reporters.flatMap((part) => part.portOf?.(input) ?? []).at(0);
  const { firstPort, forceUnit } = coordinateDrivenBy(body, input);
  return port === undefined ? { port: firstPort + PORT.input, unit: forceUnit } : { port, unit: 1 };
}

function coordinateDrivenBy(body: Coordinate, input: FormulaInput): Coordinate {
  return (input === 'hoistAcceleration' && body instanceof ExtensibleLink ? body.winch : undefined) ?? body;
}
