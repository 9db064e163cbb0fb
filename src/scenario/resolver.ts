import {
  emptyScenario,
  EVENT_KINDS,
  type Event,
  type Obstacle,
  type Pendulum,
  type PendulumFields,
  type Scenario,
} from '../model/scenario.js';
import type { Vector } from '../model/vector.js';
import { tooFast } from '../physics/pace-limit.js';
import { convexOutline } from './convex.js';
import { eventWarnings } from './event-warnings.js';
import { describeValue, invalid } from './fields.js';
import type { EventInput, ObstacleInput, PendulumInput, ScenarioFields } from './schema.js';

/** m/s². The Sun's is 274, and 981 is Earth's in cm/s². */
const SUSPECT_GRAVITY = 300;

/** Fills in defaults, and collects the problems that no single field shows. Use one for one input. */
export class Resolver {
  readonly errors: string[] = [];
  readonly warnings: string[] = [];

  constructor(private defaults: PendulumFields = {}) {}

  /** Returns what was resolved, or throws the errors. */
  accept<Value>(value: Value): Value {
    if (this.errors.length > 0) throw invalid(this.errors);
    return value;
  }

  scenario(input: ScenarioFields): Scenario {
    this.defaults = this.fields(input.defaults ?? {}, 'defaults');
    const pendulums = (input.pendulums ?? []).map((pendulum, index) =>
      this.pendulum(pendulum, `pendulums[${index}]`, index),
    );
    const obstacles = (input.obstacles ?? []).map((obstacle, index) =>
      this.obstacle(obstacle, `obstacles[${index}]`, index),
    );
    const events = this.events(input.events ?? []);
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

  pendulum({ id, ...own }: PendulumInput, path: string, place = 0): Pendulum {
    const fields = { ...this.defaults, ...this.fields(own, path) };
    const { length = 50, vertices = [] } = fields;
    const pendulum = {
      id: id ?? place,
      pivotX: fields.pivotX ?? 0,
      pivotY: fields.pivotY ?? length,
      angle: fields.angle ?? 0,
      angularVelocity: fields.angularVelocity ?? 0,
      length,
      mass: fields.mass ?? 1,
      gravity: fields.gravity ?? 9.81,
      damping: fields.damping ?? 0,
      torque: fields.torque ?? 0,
      radius: fields.radius ?? (vertices.length > 0 ? 0 : 2),
      vertices,
    };
    const problem = tooFast(pendulum);
    if (problem) this.errors.push(`${path}: ${problem}`);
    return pendulum;
  }

  events(inputs: readonly EventInput[]): Event[] {
    return inputs.map((input, index) => {
      const path = `events[${index}]`;
      const kinds = EVENT_KINDS.filter((kind) => input[kind] !== undefined);
      if (kinds.length !== 1) {
        this.errors.push(
          `${path} has ${kinds.join(' and ') || 'no action'}; it must have exactly one of ${EVENT_KINDS.join(', ')}`,
        );
      }
      const { set, addPendulum, addObstacle, priority = 0, ...plain } = present(input);
      const event: Event = { ...plain, priority };
      if (set) event.set = { ...this.fields(set, `${path}.set`), pendulum: set.pendulum };
      if (addPendulum) event.addPendulum = this.pendulum(addPendulum, `${path}.addPendulum`);
      if (addObstacle) event.addObstacle = this.obstacle(addObstacle, `${path}.addObstacle`);
      return event;
    });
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
    if (fields.gravity !== undefined && fields.gravity > SUSPECT_GRAVITY) {
      this.warnings.push(
        `${path}.gravity is ${fields.gravity}, which looks like cm/s²; the unit is m/s², in which Earth's is 9.81`,
      );
    }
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
