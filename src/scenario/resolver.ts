import { EVENT_KINDS, kindsIn, type ActionByKind, type EventKind } from '../model/event-kinds.js';
import { pendulumWith } from '../model/pendulum-fields.js';
import {
  emptyScenario,
  type Event,
  type Obstacle,
  type Pendulum,
  type PendulumFields,
  type Scenario,
} from '../model/scenario.js';
import type { Vector } from '../model/vector.js';
import { tooFast } from '../dynamics/simple/pace-limit.js';
import { convexOutline } from './convex.js';
import { eventWarnings } from './event-warnings.js';
import { describeValue, invalid } from './fields.js';
import type { EventInput, ObstacleInput, PendulumInput, ScenarioFields } from './schema.js';
import { unitWarningsOf } from './unit-warnings.js';

const NOTHING_TO_SET =
  'changes nothing; it must have a field to set. Empty vertices count as none: for a round bob, give the one vertex (0, 0) and a radius';

type ActionInputs = { [Kind in EventKind]: NonNullable<EventInput[Kind]> };

/** Fills in defaults, and collects the problems that no single field shows. Use one for one input. */
export class Resolver {
  readonly errors: string[] = [];
  readonly warnings: string[] = [];
  private doubtsUnits = true;
  private readonly actions: { [Kind in EventKind]: (input: ActionInputs[Kind], path: string) => ActionByKind[Kind] } = {
    push: (push) => push,
    set: (input, path) => {
      const set = { ...this.fields(input, path), pendulum: input.pendulum };
      if (Object.keys(set).length === 1) this.errors.push(`${path} ${NOTHING_TO_SET}`);
      return set;
    },
    addPendulum: (pendulum, path) => this.filledPendulum(pendulum, path),
    removePendulum: (removal) => removal,
    addObstacle: (obstacle, path) => this.obstacle(obstacle, path),
    removeObstacle: (removal) => removal,
    pause: (pause) => pause,
  };

  constructor(private defaults: PendulumFields = {}) {}

  /** For values that no user gave as plain numbers, or whose units the caller looks after. */
  static trustingUnits(defaults?: PendulumFields): Resolver {
    const resolver = new Resolver(defaults);
    resolver.doubtsUnits = false;
    return resolver;
  }

  /** Returns what was resolved, or throws the errors. */
  accept<Value>(value: Value): Value {
    if (this.errors.length > 0) throw invalid(this.errors);
    return value;
  }

  scenario(input: ScenarioFields): Scenario {
    this.doubtUnits(input, '');
    this.defaults = this.fields(input.defaults ?? {}, 'defaults');
    const pendulums = (input.pendulums ?? []).map((pendulum, index) =>
      this.filledPendulum(pendulum, `pendulums[${index}]`, index),
    );
    const obstacles = (input.obstacles ?? []).map((obstacle, index) =>
      this.obstacle(obstacle, `obstacles[${index}]`, index),
    );
    const events = this.filledEvents(input.events ?? []);
    const scenario = { ...emptyScenario(), ...present(input), defaults: this.defaults, pendulums, obstacles, events };

    this.requireDistinct(
      'pendulums',
      '.id',
      pendulums.map(({ id }) => id),
    );
    this.requireDistinct(
      'obstacles',
      '.id',
      obstacles.map(({ id }) => id),
    );
    this.requireDistinct('participants', '', scenario.participants);
    events.forEach(({ time }, index) => {
      if (time === undefined) this.errors.push(`events[${index}].time is missing; it must be a time in s, from 0`);
    });
    const named = events.map((event, index) => ({ name: `events[${index}]`, event }));
    const ids = new Set([...pendulums, ...obstacles].map(({ id }) => id));
    for (const warning of eventWarnings(named, (id) => ids.has(id), scenario.maxTime)) this.warnings.push(warning);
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

  private doubtUnits(input: object, path: string): void {
    if (this.doubtsUnits) this.warnings.push(...unitWarningsOf(input, path));
  }

  private filledPendulum({ id, ...own }: PendulumInput, path: string, place = 0): Pendulum {
    const pendulum = pendulumWith(id ?? place, { ...this.defaults, ...this.fields(own, path) });
    const problem = tooFast(pendulum);
    if (problem) this.errors.push(`${path}: ${problem}`);
    return pendulum;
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

  requireDistinct(list: string, field: string, values: readonly (number | string)[]): void {
    const firstIndexOf = new Map<number | string, number>();
    values.forEach((value, index) => {
      const first = firstIndexOf.get(value);
      if (first === undefined) firstIndexOf.set(value, index);
      else
        this.errors.push(
          `${list}[${index}]${field} is ${describeValue(value)}, as is ${list}[${first}]${field}; each must be different`,
        );
    });
  }

  private fields(input: PendulumFields, path: string): PendulumFields {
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

/** Without the fields that are undefined, which would otherwise override others in a spread. */
export function present<Fields extends object>(fields: Fields): Fields {
  if (!Object.values(fields).includes(undefined)) return fields;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}
