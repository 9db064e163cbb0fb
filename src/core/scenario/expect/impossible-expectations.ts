// The expectations that no run of a scenario could check. Each message begins with the path of its field.
import { bodiesAddedBy } from '../../model/event-kinds.js';
import type { Scenario } from '../../model/scenario.js';
import { describeValue } from '../input-checks.js';
import { type Expectations, expectationsSchema, SPAN_FIELDS, STATE_FIELDS, type StateField } from './schema.js';
import { BODY_READING_NAMES, type BodyReading, readingsReportedBy } from '../../model/body-readings.js';
import { isArm } from '../../model/cart-fields.js';
import { type BodyId, describeBody } from '../../model/control-loop-types.js';
import { bodyOfForce } from '../../model/force.js';

type Noun = 'pendulum' | 'cart';
type Kind = Noun | 'arm';
type AboutABody = { pendulum?: number; cart?: string } & Partial<Record<StateField, object>>;

const STATE_FIELDS_OF: Record<Kind, StateField[]> = {
  pendulum: ['angle', 'angularVelocity', 'x', 'y', ...BODY_READING_NAMES],
  cart: ['position', 'velocity', 'current'],
  arm: ['angle', 'angularVelocity', 'current'],
};
const SPAN_FIELDS_OF: Record<Kind, StateField[]> = { pendulum: ['angle'], cart: ['position'], arm: ['angle'] };

/** What a body needs for each reading. Every pendulum has a length. */
const PART_FOR: Record<Exclude<BodyReading, 'length'>, string> = {
  current: 'a motor',
  hoistSpeed: 'a hoist',
  stretch: 'a stiffness or a string',
  stretchVelocity: 'a stiffness or a string',
  tension: 'a hoist, a pump, a stiffness or a string',
};

export function expectationErrors(expect: Expectations, scenario: Scenario): string[] {
  const { states = [], bounds = [], settling = [], period = [], slowestAcks = [], ...others } = expect;
  const review = new Review(scenario);
  if ([states, bounds, settling, period, slowestAcks, Object.keys(others)].every(({ length }) => length === 0))
    review.errors.push(
      `expect checks nothing; it must have one of ${Object.keys(expectationsSchema.shape).join(', ')}`,
    );
  states.forEach((state, index) => {
    review.times(`expect.states[${index}]`, { time: state.time });
    review.body(`expect.states[${index}]`, state, STATE_FIELDS_OF);
  });
  bounds.forEach((bound, index) => {
    const path = `expect.bounds[${index}]`;
    review.times(path, { fromTime: bound.fromTime ?? 0, toTime: bound.toTime });
    review.body(path, bound, SPAN_FIELDS_OF);
    for (const field of SPAN_FIELDS) if (bound[field]) review.range(`${path}.${field}`, bound[field]);
  });
  settling.forEach((settled, index) => {
    review.times(`expect.settling[${index}]`, { byTime: settled.byTime, toTime: settled.toTime });
    review.body(`expect.settling[${index}]`, settled, SPAN_FIELDS_OF);
  });
  period.forEach(({ pendulum }, index) => review.swinger(`expect.period[${index}]`, pendulum));
  slowestAcks.forEach(({ participant }, index) => {
    if (scenario.participants.includes(participant)) return;
    const path = `expect.slowestAcks[${index}].participant`;
    review.errors.push(`${path} is ${describeValue(participant)}; it must be one of the scenario's participants`);
  });
  if (expect.missedDeadlines !== undefined) review.deadlines(expect.missedDeadlines);
  return review.errors;
}

class Review {
  readonly errors: string[] = [];
  private readonly ids: Set<BodyId>;
  /** By id: each body as it is given or added, the changes to it, and the forces on it. */
  private readonly records = new Map<BodyId, object[]>();

  constructor(private readonly scenario: Scenario) {
    const { pendulums, carts, events, forces = [] } = scenario;
    const bodies = [...pendulums, ...carts, ...bodiesAddedBy(events)];
    this.ids = new Set(bodies.map(({ id }) => id));
    for (const body of bodies) this.note(body.id, body);
    for (const force of forces) this.note(bodyOfForce(force), force);
    for (const { set, setCart, addForce } of events) {
      if (set) this.note(set.pendulum, set);
      if (setCart) this.note(setCart.cart, setCart);
      if (addForce) this.note(bodyOfForce(addForce), addForce);
    }
  }

  /** One time, or the two ends of a span. */
  times(path: string, times: Record<string, number | undefined>): void {
    const { maxTime } = this.scenario;
    const given = Object.entries(times);
    const late = given.find(([, time = 0]) => maxTime > 0 && time > maxTime);
    if (late) {
      const demand = `it must be at most maxTime, ${maxTime} s`;
      this.errors.push(`${path}.${late[0]} is ${String(late[1])} s, which a run never reaches; ${demand}`);
    }
    if (late || given.length < 2) return;
    const [[name, from = 0], [endName, to]] = given;
    const end = to ?? (maxTime || Infinity);
    if (from >= end)
      this.errors.push(
        `${path}.${name} is ${from} s; it must be before ${to === undefined ? 'maxTime' : endName}, ${end} s`,
      );
  }

  body(path: string, item: AboutABody, fieldsOf: Record<Kind, StateField[]>): void {
    const id = item.pendulum ?? item.cart;
    const noun = item.pendulum === undefined ? 'cart' : 'pendulum';
    if (id === undefined || (noun === 'pendulum' && item.cart !== undefined)) {
      this.errors.push(
        `${path} has ${id === undefined ? 'no pendulum or' : 'both pendulum and'} cart; it must have one`,
      );
      return;
    }
    this.id(path, noun, id);
    const records = this.records.get(id) ?? [];
    const kind = noun === 'cart' && records.some(isArm) ? 'arm' : noun;
    const allowed = fieldsOf[kind];
    const given = STATE_FIELDS.filter((field) => item[field]);
    const demand = `it must have ${allowed.length > 1 ? 'one of ' : ''}${allowed.join(', ')}`;
    if (given.length === 0) this.errors.push(`${path} checks nothing; ${demand}`);
    const reported = new Set<string>(readingsReportedBy(records));
    for (const field of given) {
      const part = (PART_FOR as Partial<Record<StateField, string>>)[field];
      if (!allowed.includes(field))
        this.errors.push(`${path}.${field} is not a field of ${kind === 'arm' ? 'an' : 'a'} ${kind}; ${demand}`);
      else if (part && this.ids.has(id) && !reported.has(field))
        this.errors.push(`${path}.${field} needs ${part}, which ${describeBody(id)} never has`);
    }
  }

  range(path: string, { min, max }: { min?: number; max?: number }): void {
    if (min === undefined && max === undefined)
      this.errors.push(`${path} checks nothing; it must have min, max or both`);
    else if ((min ?? -Infinity) > (max ?? Infinity))
      this.errors.push(`${path}.min is above max; nothing lies between them`);
  }

  swinger(path: string, pendulum: number | undefined): void {
    if (pendulum !== undefined) {
      this.id(path, 'pendulum', pendulum);
      return;
    }
    const count = [...this.ids].filter((id) => typeof id === 'number').length;
    if (count !== 1)
      this.errors.push(
        `${path} names no pendulum, and the scenario has ${count}; write { pendulum, value, tolerance }`,
      );
  }

  deadlines(most: number): void {
    const { control } = this.scenario;
    const blame = `expect.missedDeadlines is ${most}, but`;
    if (!control) this.errors.push(`${blame} there are no samples to miss; give the scenario a control, with its rate`);
    else if (control.lockstep)
      this.errors.push(`${blame} in lockstep time waits, so there is no deadline to miss; leave out one of the two`);
  }

  private note(id: BodyId, record: object): void {
    const records = this.records.get(id);
    if (records) records.push(record);
    else this.records.set(id, [record]);
  }

  private id(path: string, noun: Noun, id: number | string): void {
    if (!this.ids.has(id))
      this.errors.push(`${path}.${noun} is ${describeValue(id)}; it must be the id of a ${noun} in the scenario`);
  }
}
