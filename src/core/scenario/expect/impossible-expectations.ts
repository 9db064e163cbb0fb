// The expectations that no run of a scenario could check. Each message begins with the path of its field.
import { bodiesAddedBy } from '../../model/event-kinds.js';
import type { Scenario } from '../../model/scenario.js';
import { describeValue } from '../input-checks.js';
import { type Expectations, expectationsSchema, SPAN_FIELDS, STATE_FIELDS, type StateField } from './schema.js';
import { READING_FIELDS } from '../../model/part-fields.js';

type Noun = 'pendulum' | 'cart';
type AboutABody = { pendulum?: number; cart?: string } & Partial<Record<StateField, object>>;

const READINGS = READING_FIELDS as StateField[];
const STATE_FIELDS_OF: Record<Noun, StateField[]> = {
  pendulum: ['angle', 'angularVelocity', 'x', 'y', ...READINGS],
  cart: ['position', 'velocity', ...READINGS],
};
const SPAN_FIELDS_OF = { pendulum: [SPAN_FIELDS.pendulum], cart: [SPAN_FIELDS.cart] };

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
    for (const field of Object.values(SPAN_FIELDS)) if (bound[field]) review.range(`${path}.${field}`, bound[field]);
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
  private readonly ids: Set<number | string>;

  constructor(private readonly scenario: Scenario) {
    const { pendulums, carts, events } = scenario;
    this.ids = new Set([...pendulums, ...carts, ...bodiesAddedBy(events)].map(({ id }) => id));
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

  body(path: string, item: AboutABody, fieldsOf: Record<Noun, StateField[]>): void {
    const id = item.pendulum ?? item.cart;
    const noun = item.pendulum === undefined ? 'cart' : 'pendulum';
    if (id === undefined || (noun === 'pendulum' && item.cart !== undefined)) {
      this.errors.push(
        `${path} has ${id === undefined ? 'no pendulum or' : 'both pendulum and'} cart; it must have one`,
      );
      return;
    }
    this.id(path, noun, id);
    const allowed = fieldsOf[noun];
    const given = STATE_FIELDS.filter((field) => item[field]);
    const demand = `it must have ${allowed.length > 1 ? 'one of ' : ''}${allowed.join(', ')}`;
    if (given.length === 0) this.errors.push(`${path} checks nothing; ${demand}`);
    for (const field of given)
      if (!allowed.includes(field)) this.errors.push(`${path}.${field} is not a field of a ${noun}; ${demand}`);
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

  private id(path: string, noun: Noun, id: number | string): void {
    if (!this.ids.has(id))
      this.errors.push(`${path}.${noun} is ${describeValue(id)}; it must be the id of a ${noun} in the scenario`);
  }
}
