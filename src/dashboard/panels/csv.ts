import { stringify } from 'csv-stringify/browser/esm/sync';
import { withoutFormula } from '../../core/basics/inert-text.js';
import type { Collision, State } from '../../core/model/reports.js';

type Cell = string | number | undefined;

/** The library's own `escape_formulas` misses a formula that follows a space. */
function csvOf(header: string, rows: Cell[][]): string {
  return `${header}\r\n${stringify(rows, { record_delimiter: 'windows', quoted_string: true, cast: { string: withoutFormula } })}`;
}

const blanks = (count: number): Cell[] => Array<Cell>(count).fill(undefined);

/** Carts, if there are any, have rows and columns of their own. */
export function trajectoryCsv(samples: readonly Pick<State, 'time' | 'pendulums' | 'carts'>[]): string {
  const cartColumns = samples.some(({ carts }) => carts.length > 0) ? ['cart', 'position_cm', 'velocity_cm_per_s'] : [];
  const padding = blanks(cartColumns.length);
  return csvOf(
    ['time_s,pendulum,angle_rad,angular_velocity_rad_per_s,x_cm,y_cm', ...cartColumns].join(),
    samples.flatMap(({ time, pendulums, carts }) => [
      ...pendulums.map(({ id, angle, angularVelocity, x, y }) => [time, id, angle, angularVelocity, x, y, ...padding]),
      ...carts.map(({ id, position, velocity }) => [time, ...blanks(5), id, position, velocity]),
    ]),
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
