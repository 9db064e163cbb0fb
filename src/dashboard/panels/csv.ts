import { stringify } from 'csv-stringify/browser/esm/sync';
import type { Collision, PendulumState } from '../../model/reports.js';

type Cell = string | number | undefined;

/** The library's own `escape_formulas` misses a formula that follows a space. */
const FORMULA_START = /^(\s*[=+\-@]|[\t\r])/;

/** A spreadsheet runs a formula even inside quotes; an apostrophe makes it text. */
const asText = (text: string): string => (FORMULA_START.test(text) ? `'${text}` : text);

function csvOf(header: string, rows: Cell[][]): string {
  return `${header}\r\n${stringify(rows, { record_delimiter: 'windows', quoted_string: true, cast: { string: asText } })}`;
}

export function trajectoryCsv(samples: readonly { time: number; pendulums: readonly PendulumState[] }[]): string {
  return csvOf(
    'time_s,pendulum,angle_rad,angular_velocity_rad_per_s,x_cm,y_cm',
    samples.flatMap(({ time, pendulums }) =>
      pendulums.map(({ id, angle, angularVelocity, x, y }) => [time, id, angle, angularVelocity, x, y]),
    ),
  );
}

export function collisionsCsv(collisions: readonly Collision[]): string {
  return csvOf(
    'number,time_s,pendulum,other_pendulum,obstacle,x_cm,y_cm,closing_speed_cm_per_s,impulse_n_s,energy_lost_j,cart',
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
    ]),
  );
}
