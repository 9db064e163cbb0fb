// A peg that no string can catch is a mistake. In doubt, a string can.
import { norm, minus, type Vector } from '../../basics/physics/vector.js';
import { SHORTEST_ROD_CM } from '../../parts/length/length-fields.js';
import { forcesAddedBy } from '../event-kinds.js';
import type { Peg } from '../peg.js';
import type { PendulumFields, Scenario } from '../scenario.js';

/** Over all that a pendulum's fields will ever be. */
class Reach {
  isString = false;
  isFixed = false;
  private isBoundless = false;
  private lengthCm = 0;
  private pumpCm = 0;
  private readonly least = { x: Infinity, y: Infinity };
  private readonly most = { x: -Infinity, y: -Infinity };

  allowFor({
    string,
    length = 0,
    pump = 0,
    stiffness = 0,
    hoistSpeed = 0,
    hoistAcceleration = 0,
    pivotX,
    pivotY,
  }: PendulumFields): void {
    this.isString ||= string === true;
    this.isBoundless ||= stiffness > 0 || hoistSpeed > 0 || hoistAcceleration > 0;
    this.lengthCm = Math.max(this.lengthCm, length);
    this.pumpCm = Math.max(this.pumpCm, Math.abs(pump));
    for (const [axis, cm] of [
      ['x', pivotX],
      ['y', pivotY],
    ] as const) {
      this.least[axis] = Math.min(this.least[axis], cm ?? Infinity);
      this.most[axis] = Math.max(this.most[axis], cm ?? -Infinity);
    }
  }

  allowForAnyHoist(): void {
    this.isBoundless = true;
  }

  /** Below 0 for a point that is within reach. */
  shortfallCm({ x, y }: Vector): number {
    if (this.isBoundless) return -Infinity;
    const { least, most } = this;
    const gap = { x: Math.max(least.x - x, 0, x - most.x), y: Math.max(least.y - y, 0, y - most.y) };
    return norm(gap) - this.lengthCm - this.pumpCm;
  }
}

type Setting = Pick<Scenario, 'pendulums' | 'events' | 'forces' | 'control'>;

function stringsOnFixedPivots({ pendulums, events, forces = [], control }: Setting): [id: number, reach: Reach][] {
  const reaches = new Map<number, Reach>();
  for (const pendulum of pendulums.concat(events.flatMap(({ addPendulum }) => addPendulum ?? []))) {
    const reach = reaches.get(pendulum.id) ?? new Reach();
    reaches.set(pendulum.id, reach);
    reach.allowFor(pendulum);
    reach.isFixed ||= (pendulum.parent ?? pendulum.cart) === undefined;
    if (control ?? pendulum.actuator) reach.allowForAnyHoist();
  }
  for (const { set } of events) {
    const reach = set && reaches.get(set.pendulum);
    if (!reach) continue;
    reach.allowFor(set);
    const isUnhung = set.unset?.some((field) => field === 'parent' || field === 'cart') === true;
    reach.isFixed ||= isUnhung && (set.parent ?? set.cart) === undefined;
  }
  for (const { pendulum = -1, hoistAcceleration } of forces.concat(forcesAddedBy(events)))
    if (hoistAcceleration !== undefined) reaches.get(pendulum)?.allowForAnyHoist();
  return [...reaches].filter(([, { isString, isFixed }]) => isString && isFixed);
}

const isAt = (peg: Peg, point: Vector): boolean => norm(minus(peg, point)) < SHORTEST_ROD_CM;

/** Makes the check of a peg against those pendulums, and all that those events and forces may make of them. */
export function pegCheckOf(setting: Setting): (peg: Peg) => string | undefined {
  const strings = stringsOnFixedPivots(setting);
  const pivots = setting.pendulums
    .filter(({ string, parent, cart }) => string && (parent ?? cart) === undefined)
    .map(({ id, pivotX, pivotY }) => ({ id, x: pivotX, y: pivotY }));
  return (peg) => {
    if (strings.length === 0)
      return 'it can catch nothing: a peg catches only a pendulum with string: true that hangs from a fixed pivot, and there is none';
    const place = `it is at (${peg.x}, ${peg.y})`;
    const pivot = pivots.find((each) => isAt(peg, each));
    if (pivot) return `${place}, the pivot of pendulum ${pivot.id}, where it cannot catch that string; move it`;
    if (strings.some(([, reach]) => reach.shortfallCm(peg) < 0)) return undefined;
    const [id, reach] = strings.reduce((p, q) => (q[1].shortfallCm(peg) < p[1].shortfallCm(peg) ? q : p));
    return `${place}, which no string on a fixed pivot reaches; that of pendulum ${id} is ${Number(reach.shortfallCm(peg).toPrecision(4))} cm short of it`;
  };
}

export function problemOfSharedPlace(peg: Peg, others: readonly Peg[]): string | undefined {
  const other = others.find((each) => each.id !== peg.id && isAt(peg, each));
  return other && `it is at (${peg.x}, ${peg.y}), as is peg ${JSON.stringify(other.id)}; one peg is enough there`;
}

/** Of its own pegs and those that its events add. Each begins with its path. */
export function pegErrorsOf(scenario: Setting & Pick<Scenario, 'pegs'>): string[] {
  const { pegs = [], events } = scenario;
  if (pegs.length === 0 && !events.some(({ addPeg }) => addPeg)) return [];
  const problemOf = pegCheckOf(scenario);
  const at = (path: string, problem: string | undefined) => (problem ? `${path}: ${problem}` : []);
  return [
    ...pegs.flatMap((peg, index) =>
      at(`pegs[${index}]`, problemOf(peg) ?? problemOfSharedPlace(peg, pegs.slice(0, index))),
    ),
    ...events.flatMap(({ addPeg }, index) => at(`events[${index}].addPeg`, addPeg && problemOf(addPeg))),
  ];
}
