import { stringify } from 'csv-stringify/browser/esm/sync';
import { withoutFormula } from '../../core/basics/escape-user-text.js';
import type { Collision, State } from '../../core/model/state-types.js';
import { numberNamed, readingsAmong, readingUnitOf } from '../../core/model/part-fields.js';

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
  const readings = [...new Set(samples.flatMap(({ pendulums, carts }) => readingsAmong([...pendulums, ...carts])))];
  const readingsOf = (body: object) => readings.map((name) => numberNamed(body, name));
  const readingColumns = readings.map((name) => `${name}_${readingUnitOf(name).toLowerCase()}`);
  return csvOf(
    ['time_s,pendulum,angle_rad,angular_velocity_rad_per_s,x_cm,y_cm', ...cartColumns, ...readingColumns].join(),
    samples.flatMap(({ time, pendulums, carts }) => [
      ...pendulums.map((pendulum) => {
        const { id, angle, angularVelocity, x, y } = pendulum;
        return [time, id, angle, angularVelocity, x, y, ...padding, ...readingsOf(pendulum)];
      }),
      ...carts.map((cart) => [time, ...blanks(5), cart.id, cart.position, cart.velocity, ...readingsOf(cart)]),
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
