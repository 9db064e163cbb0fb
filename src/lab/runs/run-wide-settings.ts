// What holds for a run from start to end, in this process or on a cluster.
import { badInput } from '../../core/basics/errors.js';
import { type BodyReading, readingsReportedBy } from '../../core/model/body-readings.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';

/** So many of the latest are in its result. */
export const MAX_COLLISIONS = 10_000;

export function requireAnEnd(scenario: ScenarioInput): void {
  if (scenario.maxTime === 0) {
    throw badInput('maxTime is 0, which runs without end; for a run it must be above 0');
  }
}

/** The same, for a caller that has --max-time. */
export function refuseEndless({ maxTime }: ScenarioInput): void {
  if (maxTime === 0) {
    throw badInput('maxTime is 0, which runs without end; set it above 0, or give an end such as --max-time 60s');
  }
}

/** Its tables then have further columns, and a row for each cart. */
export function hasCarts({ carts = [], events = [] }: ScenarioInput): boolean {
  return carts.length > 0 || events.some(({ addCart }) => addCart);
}

/** A torque, a pump or a shake drives it at some time. */
export function hasDrive({ defaults, pendulums = [], carts = [], events = [] }: ScenarioInput): boolean {
  const swung = [defaults, ...pendulums, ...events.map(({ set, addPendulum }) => set ?? addPendulum)];
  const shaken = [...carts, ...events.map(({ setCart, addCart }) => setCart ?? addCart)];
  const strengths = [
    ...swung.flatMap((fields) => [fields?.driveTorque, fields?.pump]),
    ...shaken.flatMap((fields) => [fields?.shakeX, fields?.shakeY]),
  ];
  return strengths.some(Boolean);
}

/** Those that some body has at some time. Its tables have a column for each. */
export function readingsIn({
  defaults,
  pendulums = [],
  carts = [],
  forces = [],
  events = [],
}: ScenarioInput): BodyReading[] {
  const changes = events.map(
    (event) => event.set ?? event.setCart ?? event.addPendulum ?? event.addCart ?? event.addForce,
  );
  return readingsReportedBy(
    [defaults, ...pendulums, ...carts, ...forces, ...changes].filter((body) => body !== undefined),
  );
}
