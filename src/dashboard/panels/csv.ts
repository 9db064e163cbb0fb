import type { Collision, PendulumState } from '../../model/reports.js';

type Cell = string | number | undefined;

const FORMULA_START = /^(\s*[=+\-@]|[\t\r])/;

function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  // A spreadsheet runs a formula even inside quotes; an apostrophe makes it text.
  const text = FORMULA_START.test(cell) ? `'${cell}` : cell;
  return `"${text.replaceAll('"', '""')}"`;
}

function csvOf(header: string, rows: Cell[][]): string {
  return [header, ...rows.map((row) => row.map(csvCell).join(',')), ''].join('\r\n');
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
    'number,time_s,pendulum,other_pendulum,obstacle,x_cm,y_cm,closing_speed_cm_per_s,impulse_n_s,energy_lost_j',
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
    ]),
  );
}
