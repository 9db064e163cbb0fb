// What holds for a run from start to end, in this process or on a cluster.
import { badInput } from '../../core/basics/errors.js';
import { type BodyReading, readingsReportedBy } from '../../core/model/body-readings.js';
import { isArm } from '../../core/model/cart-fields.js';
import {
  ANGLE_READINGS,
  DEFAULT_LOOP,
  POSITION_READINGS,
  type SensorReading,
} from '../../core/model/control-loop-types.js';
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

/** The same, of its sensors. */
export function sensorReadingsIn({
  defaults,
  pendulums = [],
  carts = [],
  events = [],
}: ScenarioInput): SensorReading[] {
  const allPendulums = [...pendulums, ...events.flatMap(({ addPendulum }) => addPendulum ?? [])];
  const sensedCarts = [...carts, ...events.flatMap(({ addCart }) => addCart ?? [])].filter(({ sensor }) => sensor);
  const hasAngles = allPendulums.some(({ sensor }) => sensor ?? defaults?.sensor) || sensedCarts.some(isArm);
  return [...(hasAngles ? ANGLE_READINGS : []), ...(sensedCarts.every(isArm) ? [] : POSITION_READINGS)];
}

/** A sensor reads only at `control.rate`, so a row between two of its readings has the earlier one. */
export function warningsOfHeldReadings(scenario: ScenarioInput, rowRate: number): string[] {
  const sensorRate = scenario.control?.rate ?? DEFAULT_LOOP.rate;
  const readingsInARow = Number((sensorRate / rowRate).toPrecision(12));
  if (Number.isInteger(readingsInARow) || sensorReadingsIn(scenario).length === 0) return [];
  return [
    `the sensors read at ${sensorRate} Hz, so at ${rowRate} Hz some rows' measured columns are of an earlier moment; give --rate ${sensorRate}, or set control.rate to ${rowRate}`,
  ];
}
