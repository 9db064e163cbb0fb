import { cartWith } from '../model/cart-fields.js';
import type { PendulumChange } from '../model/set-and-unset.js';
import { EVENT_KINDS, forcesAddedBy, kindsIn, type ActionByKind, type EventKind } from '../model/event-kinds.js';
import {
  located,
  problemOfCart,
  problemOfFields,
  problemOfPendulum,
  problemOfSpring,
  problemOfSpringFields,
} from '../model/linkage/body-problems.js';
import { problemOfForceFields, problemOfFormula } from '../model/linkage/force-problems.js';
import { fieldsEndingWith, problemOfLengths } from '../model/linkage/length-problems.js';
import { problemOfStartingAngle } from '../model/linkage/limit-problems.js';
import { pegErrorsOf } from '../model/linkage/peg-problems.js';
import { parameterErrorsOf, unusedParametersOf } from './parameter-problems.js';
import { DEFAULT_LOOP, instrumentsOf } from '../model/control-loop-types.js';
import { charactersIn } from '../model/force.js';
import { LIMITS } from '../basics/limits.js';
import { pendulumWith } from '../model/pendulum-fields.js';
import { present } from '../basics/without-undefined.js';
import {
  emptyScenario,
  withoutEmptyParts,
  type Cart,
  type Event,
  type Force,
  type Obstacle,
  type Peg,
  type Pendulum,
  type Scenario,
} from '../model/scenario.js';
import { springWith, type LooseSpring } from '../model/spring-fields.js';
import type { Vector } from '../basics/physics/vector.js';
import { linked, sceneOfScenario } from '../dynamics/check-scenario-joins.js';
import { tooFast } from '../dynamics/lone/refuse-too-fast.js';
import { convexOutline } from './convex-outline.js';
import { eventWarnings } from './warnings/event-warnings.js';
import { describeValue, invalid } from './input-checks.js';
import {
  idleFieldOfCart,
  idleFieldOfPendulum,
  idleFieldOfSpring,
  idleLimitOf,
} from './warnings/fields-without-effect.js';
import { sceneWarnings } from './warnings/scene-warnings.js';
import type {
  CartInput,
  EventInput,
  ForceInput,
  ObstacleInput,
  PegInput,
  PendulumInput,
  ScenarioFields,
  SpringInput,
} from './schema.js';
import { unitWarningsOf } from './warnings/unit-warnings.js';
import { withFields } from '../model/part-fields.js';

const NOTHING_TO_SET = 'changes nothing; it must have a field to set or unset';
const NOTHING_TO_SET_OF_PENDULUM = `${NOTHING_TO_SET}. Empty vertices count as none: for a round bob, unset vertices`;

const pegWith = ({ id, x = 0, y = 0 }: PegInput, place = 0): Peg => ({ id: id ?? `peg-${place}`, x, y });

type ActionInputs = { [Kind in EventKind]: NonNullable<EventInput[Kind]> };

/** It is spelt out in the event, since a stored one that does not say so failed, and must do so again in a replay. */
function droppingRival(set: PendulumChange): PendulumChange {
  if ((set.parent ?? set.cart) === undefined) return set;
  return { ...set, unset: [...new Set([...(set.unset ?? []), set.parent === undefined ? 'parent' : 'cart'] as const)] };
}

/** Fills in defaults, and collects the problems that no single field shows. Use one for one input. */
export class Resolver {
  readonly errors: string[] = [];
  readonly warnings: string[] = [];
  /** The pendulums, springs and forces that have a problem of their own. */
  private readonly faulty = new Set<object>();
  private doubtsUnits = true;
  private formulaLength = 0;
  private readonly actions: { [Kind in EventKind]: (input: ActionInputs[Kind], path: string) => ActionByKind[Kind] } = {
    push: (push) => push,
    set: (input, path) => {
      const given = { ...this.fields(input, path), pendulum: input.pendulum };
      this.note(path, problemOfFields(given));
      return droppingRival(this.change<PendulumChange>(given, path, NOTHING_TO_SET_OF_PENDULUM));
    },
    addPendulum: (pendulum, path) => this.newPendulum(pendulum, path),
    removePendulum: (removal) => removal,
    addObstacle: (obstacle, path) => this.obstacle(obstacle, path),
    removeObstacle: (removal) => removal,
    pause: (pause) => pause,
    setCart: (input, path) => this.change(input, path),
    addCart: (cart, path) => this.cart(cart, path),
    removeCart: (removal) => removal,
    addSpring: (spring, path) => this.spring(spring, path),
    removeSpring: (removal) => removal,
    setSpring: (input, path) => {
      this.note(path, problemOfSpringFields(input));
      return this.change(input, path);
    },
    setParameter: (set) => set,
    addPeg: (peg) => pegWith(peg),
    removePeg: (removal) => removal,
    addForce: (input, path) => {
      const force = this.force(input, path);
      if (!this.faulty.has(force)) this.note(path, problemOfFormula(force));
      return force;
    },
    removeForce: (removal) => removal,
  };

  constructor(private defaults: Scenario['defaults'] = {}) {}

  /** For values that no user gave as plain numbers, or whose units the caller looks after. */
  static trustingUnits(defaults?: Scenario['defaults']): Resolver {
    const resolver = new Resolver(defaults);
    resolver.doubtsUnits = false;
    return resolver;
  }

  /** Returns what was resolved, or throws the errors. */
  accept<Value>(value: Value): Value {
    if (this.errors.length > 0) throw invalid(this.errors);
    return value;
  }

  /** `keptEvents` were resolved before. They are not part of the result, but what they need must be there. */
  scenario(input: ScenarioFields, keptEvents?: Event[]): Scenario {
    this.doubtUnits(input, '');
    this.formulaLength = charactersIn(forcesAddedBy(keptEvents ?? []));
    this.defaults = this.fields(input.defaults ?? {}, 'defaults');
    const pendulums = (input.pendulums ?? []).map((pendulum, index) =>
      this.newPendulum(pendulum, `pendulums[${index}]`, index),
    );
    const obstacles = (input.obstacles ?? []).map((obstacle, index) =>
      this.obstacle(obstacle, `obstacles[${index}]`, index),
    );
    const carts = (input.carts ?? []).map((cart, index) => this.cart(cart, `carts[${index}]`, index));
    const loose = (input.springs ?? []).map((spring, index) => this.spring(spring, `springs[${index}]`, index));
    const pegs = (input.pegs ?? []).map(pegWith);
    const forces = (input.forces ?? []).map((force, index) => this.force(force, `forces[${index}]`, index));
    for (const [list, items] of Object.entries({ pendulums, carts, springs: loose, obstacles, pegs, forces })) {
      const ids = items.map(({ id }) => id);
      for (const index of this.requireDistinct(list, '.id', ids)) this.faulty.add(items[index]);
    }
    const { springs, errors } = linked(
      { pendulums, carts, springs: loose, forces, parameters: input.parameters },
      this.faulty,
    );
    for (const error of errors) this.errors.push(error);
    const events = this.filledEvents(input.events ?? []);
    const lists = { pendulums, carts, springs, obstacles, events, pegs, forces };
    const { control, ...rules } = present(input);
    const scenario = withoutEmptyParts({ ...emptyScenario(), ...rules, defaults: this.defaults, ...lists });
    if (control) scenario.control = { ...DEFAULT_LOOP, ...present(control) };

    this.requireDistinct('participants', '', scenario.participants);
    events.forEach(({ time }, index) => {
      if (time === undefined) this.errors.push(`events[${index}].time is missing; it must be a time in s, from 0`);
    });
    const whole = { ...scenario, events: keptEvents ?? events };
    for (const error of [...pegErrorsOf(whole), ...parameterErrorsOf(whole)]) this.errors.push(error);
    if (this.errors.length === 0) this.warnings.push(...unusedParametersOf(whole));
    if (scenario.onCollision === 'pass-through') this.warnOfIdleLimits(scenario);
    this.warnings.push(...sceneWarnings(scenario, input.onCollision !== undefined));
    const named = events.map((event, index) => ({ name: `events[${index}]`, event }));
    for (const warning of eventWarnings(named, sceneOfScenario({ ...scenario, springs: loose }), scenario.maxTime))
      this.warnings.push(warning);
    return scenario;
  }

  pendulum(input: PendulumInput, path: string): Pendulum {
    this.doubtUnits(input, path);
    return this.filledPendulum(input, path);
  }

  events(inputs: readonly EventInput[]): Event[] {
    this.doubtUnits(inputs, 'events');
    return this.filledEvents(inputs);
  }

  private warnOfIdleLimits({ pendulums, carts, events }: Scenario): void {
    carts.forEach((cart, index) => this.warn(`carts[${index}]`, idleLimitOf(cart, 'cart')));
    pendulums.forEach((pendulum, index) => this.warn(`pendulums[${index}]`, idleLimitOf(pendulum, 'pendulum')));
    events.forEach((event, index) => {
      for (const kind of ['addCart', 'setCart', 'addPendulum', 'set'] as const) {
        const fields = event[kind];
        if (fields)
          this.warn(`events[${index}].${kind}`, idleLimitOf(fields, kind.endsWith('Cart') ? 'cart' : 'pendulum'));
      }
    });
  }

  private doubtUnits(input: object, path: string): void {
    if (this.doubtsUnits) this.warnings.push(...unitWarningsOf(input, path));
  }

  /** One that is configured is often half way through an edit, and is not warned of. */
  private newPendulum(input: PendulumInput, path: string, place = 0): Pendulum {
    const pendulum = this.filledPendulum(input, path, place);
    this.warn(path, idleFieldOfPendulum(pendulum, this.defaults));
    return pendulum;
  }

  private filledPendulum({ id, ...own }: PendulumInput, path: string, place = 0): Pendulum {
    const fields = this.fields(own, path);
    const given = withFields(this.defaults, fields);
    // What it says that it hangs from takes the place of either default.
    if ((own.parent ?? own.cart) !== undefined) Object.assign(given, { parent: own.parent, cart: own.cart });
    Object.assign(given, fieldsEndingWith(fields, this.defaults));
    const pendulum = Object.assign(pendulumWith(id ?? place, given), instrumentsOf(given));
    const ofAngle = pendulum.parent === undefined ? problemOfStartingAngle(pendulum) : undefined;
    this.note(
      path,
      problemOfPendulum(pendulum) ?? problemOfLengths(pendulum) ?? ofAngle ?? tooFast(pendulum),
      pendulum,
    );
    return pendulum;
  }

  private cart(input: CartInput, path: string, place = 0): Cart {
    const cart = Object.assign(cartWith(input.id ?? `cart-${place}`, input), instrumentsOf(input));
    this.note(path, problemOfCart(cart));
    this.warn(path, idleFieldOfCart(cart));
    return cart;
  }

  private spring(input: SpringInput, path: string, place = 0): LooseSpring {
    const spring = springWith(input.id ?? `spring-${place}`, input);
    this.note(path, problemOfSpring(spring), spring);
    this.warn(path, idleFieldOfSpring(spring));
    return spring;
  }

  private force({ id, ...fields }: ForceInput, path: string, place = 0): Force {
    const force = { id: id ?? `force-${place}`, ...present(fields) };
    const hadRoom = this.formulaLength <= LIMITS.totalFormulaLength;
    this.formulaLength += charactersIn([force]);
    if (this.formulaLength <= LIMITS.totalFormulaLength) {
      this.note(path, problemOfForceFields(force), force);
      return force;
    }
    if (hadRoom)
      this.note(
        path,
        `with it, the formulas have over ${LIMITS.totalFormulaLength} characters, which is the most allowed`,
      );
    // Without its text, nothing reads it.
    const unread = present({ id: force.id, pendulum: force.pendulum, cart: force.cart });
    this.faulty.add(unread);
    return unread;
  }

  /** The input is its subject's id, fields to set, and perhaps fields to take away. */
  private change<Change extends { unset?: string[] }>(input: Change, path: string, ifEmpty = NOTHING_TO_SET): Change {
    // On the wire, an empty list is an absent one.
    const { unset = [], ...given } = present(input);
    const names = Object.keys(given);
    if (names.length === 1 && unset.length === 0) this.errors.push(`${path} ${ifEmpty}`);
    for (const name of unset.filter((each) => names.includes(each)))
      this.errors.push(`${path}.${name} is both given and unset; it may be only one`);
    return (unset.length > 0 ? { ...given, unset } : given) as Change;
  }

  private note(path: string, problem: string | undefined, item?: object): void {
    if (problem) this.errors.push(located(path, problem));
    if (problem && item) this.faulty.add(item);
  }

  private warn(path: string, doubt: string | undefined): void {
    if (doubt) this.warnings.push(located(path, doubt));
  }

  private filledEvents(inputs: readonly EventInput[]): Event[] {
    return inputs.map((input, index) => {
      const path = `events[${index}]`;
      const kinds = kindsIn(input);
      if (kinds.length !== 1) {
        this.errors.push(
          `${path} has ${kinds.join(' and ') || 'no action'}; it must have exactly one of ${EVENT_KINDS.join(', ')}`,
        );
      }
      const event = { ...present(input), priority: input.priority ?? 0 } as Event;
      for (const kind of kinds) this.fillAction(event, kind, input[kind], `${path}.${kind}`);
      return event;
    });
  }

  private fillAction<Kind extends EventKind>(
    action: Partial<ActionByKind>,
    kind: Kind,
    input: ActionInputs[Kind] | undefined,
    path: string,
  ): void {
    if (input) action[kind] = this.actions[kind](input, path);
  }

  /** Returns the indices of the repeats. */
  requireDistinct(list: string, field: string, values: readonly (number | string)[]): number[] {
    const firstIndexOf = new Map<number | string, number>();
    const repeats: number[] = [];
    values.forEach((value, index) => {
      const first = firstIndexOf.get(value);
      if (first === undefined) {
        firstIndexOf.set(value, index);
        return;
      }
      repeats.push(index);
      this.errors.push(
        `${list}[${index}]${field} is ${describeValue(value)}, as is ${list}[${first}]${field}; each must be different`,
      );
    });
    return repeats;
  }

  private fields(input: Scenario['defaults'], path: string): Scenario['defaults'] {
    const { vertices, ...fields } = present(input);
    // On the wire, an empty list is an absent one.
    return vertices?.length ? { ...fields, vertices: this.outline(vertices, path) } : fields;
  }

  private obstacle({ id, vertices = [], radius = 0 }: ObstacleInput, path: string, place = 0): Obstacle {
    if (vertices.length === 0)
      this.errors.push(
        `${path}.vertices is empty; it must list a point, the ends of a segment or the corners of a polygon`,
      );
    return { id: id ?? `obstacle-${place}`, vertices: this.outline(vertices, path), radius };
  }

  private outline(vertices: Vector[], path: string): Vector[] {
    const { corners, badIndex } = convexOutline(vertices);
    if (corners) return corners;
    const { x, y } = vertices[badIndex];
    const allowed = 'it must be convex, with its vertices listed in order around it';
    this.errors.push(
      `${path}.vertices[${badIndex}] is (${x}, ${y}), where the shape is concave or crosses itself; ${allowed}`,
    );
    return vertices;
  }
}
