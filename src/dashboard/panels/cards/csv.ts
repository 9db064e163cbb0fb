import { stringify } from 'csv-stringify/browser/esm/sync';
import { withoutFormula } from '../../../core/basics/escape-user-text.js';
import { SENSOR_READINGS, type SensorReading, type SensorReadings } from '../../../core/model/control-loop-types.js';
import type { Collision, State } from '../../../core/model/state-types.js';
import {
  BODY_READINGS,
  type BodyReading,
  type BodyReadings,
  readingsOfState,
  readingsReportedBy,
} from '../../../core/model/body-readings.js';

type Cell = string | number | undefined;

/** The library's own `escape_formulas` misses a formula that follows a space. */
function csvOf(omitted: readonly string[], allHeadings: string, allRows: Cell[][]): string {
  const headings = allHeadings.split(',');
  const kept = (row: Cell[]) => row.filter((_, column) => !omitted.includes(headings[column]));
  const [header, rows] = [kept(headings).join(), allRows.map(kept)];
  return `${header}\r\n${stringify(rows, { record_delimiter: 'windows', quoted_string: true, cast: { string: withoutFormula } })}`;
}

const blanks = (count: number): Cell[] => Array<Cell>(count).fill(undefined);

/** As in hoist_speed_cm_per_s. */
const columnOf = (name: BodyReading): string =>
  `${name.replace(/[A-Z]/g, '_$&')}_${BODY_READINGS[name].replace('/', '_per_')}`.toLowerCase();

const SENSOR_COLUMNS: Record<SensorReading, string> = {
  measuredAngle: 'measured_angle_rad',
  measuredAngularVelocity: 'measured_angular_velocity_rad_per_s',
  measuredPosition: 'measured_position_cm',
  measuredVelocity: 'measured_velocity_cm_per_s',
};

/** Carts, if there are any, have rows and columns of their own. An arm's row has its angle too. */
export function trajectoryCsv(
  samples: readonly Pick<State, 'time' | 'pendulums' | 'carts'>[],
  omittedColumns: readonly string[] = [],
): string {
  const cartColumns = samples.some(({ carts }) => carts.length > 0) ? ['cart', 'position_cm', 'velocity_cm_per_s'] : [];
  const padding = blanks(cartColumns.length);
  const bodies = samples.flatMap(({ pendulums, carts }) => [...pendulums, ...carts]);
  const readings = readingsReportedBy(bodies);
  const measured = SENSOR_READINGS.filter((name) => bodies.some((body: SensorReadings) => body[name] !== undefined));
  const readingsOf = (body: BodyReadings & SensorReadings) => {
    const own = readingsOfState(body);
    return [...readings.map((name) => own[name]), ...measured.map((name) => body[name])];
  };
  return csvOf(
    omittedColumns,
    [
      'time_s,pendulum,angle_rad,angular_velocity_rad_per_s,x_cm,y_cm',
      ...cartColumns,
      ...readings.map(columnOf),
      ...measured.map((name) => SENSOR_COLUMNS[name]),
    ].join(),
    samples.flatMap(({ time, pendulums, carts }) => [
      ...pendulums.map((pendulum) => {
        const { id, angle, angularVelocity, x, y } = pendulum;
        return [time, id, angle, angularVelocity, x, y, ...padding, ...readingsOf(pendulum)];
      }),
      ...carts.map((cart) => [
        time,
        undefined,
        cart.angle,
        cart.angularVelocity,
        ...blanks(2),
        cart.id,
        cart.position,
        cart.velocity,
        ...readingsOf(cart),
      ]),
    ]),
  );
}

export function collisionsCsv(collisions: readonly Collision[], omittedColumns: readonly string[] = []): string {
  const hasLimits = collisions.some(({ limit }) => limit);
  return csvOf(
    omittedColumns,
    `number,time_s,pendulum,other_pendulum,obstacle,x_cm,y_cm,closing_speed_cm_per_s,impulse_n_s,energy_lost_j,cart${hasLimits ? ',limit' : ''}`,
    collisions.map((collision) => [
      collision.number,
      collision.time,
      collision.pendulum,
      collision.otherPendulum,
      collision.obstacle,
      collision.point.x,
      collision.point.y,
      collision.closingSpeed,
      collision.impulse,
      collision.energyLost,
      collision.cart,
      ...(hasLimits ? [collision.limit] : []),
    ]),
  );
}
